// The file readers: any bytes give rows or a FileError.
#include <sstream>

#include "programs/command/source.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace k1b::cli;
  std::istringstream input(std::string(data, data + size));
  try {
    Lines lines(input);
    const auto source =
        open_source(lines, {static_cast<Encoding>(size % 3), K1B_HIGH_S_ACCEPT, size % 2 == 0});
    for (Rows read = source->read(); !read.rows.empty(); read = source->read()) {
      if (read.rows.size() != read.origins.size()) std::abort();
    }
  } catch (const FileError& error) {
    if (std::string_view(error.what()).empty()) std::abort();
  }
  return 0;
}
