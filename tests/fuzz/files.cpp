// The file readers: any bytes give rows, or a FileError that is safe to print.
#include <algorithm>
#include <sstream>

#include "programs/command/source.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace k1b::cli;
  std::istringstream stream(std::string(data, data + size));
  try {
    Input input(stream);
    const auto source = open_source(input, {{static_cast<Encoding>(size % 3)}, size % 2 == 0});
    for (std::string text; source->read(text), !text.empty();) {
      const Sheet sheet = source->parse(text).sheet;
      if (sheet.size() > 0 && sheet.format().check) sheet.row(sheet.size() - 1);
    }
  } catch (const FileError& error) {
    const std::string text = error.describe();
    const auto is_control = [](char c) {
      return c != '\n' && std::iscntrl(static_cast<uint8_t>(c)) != 0;
    };
    if (text.empty() || std::any_of(text.begin(), text.end(), is_control)) std::abort();
  }
  return 0;
}
