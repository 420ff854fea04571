#include "programs/command/file_error.h"

#include <fmt/format.h>

#include "programs/shared/program.h"

namespace k1b::cli {

std::string FileError::describe(size_t lines_before) const {
  if (line_ == 0) return what();
  return fmt::format("line {}{}{}", lines_before + line_, *what() == ',' ? "" : ": ", what());
}

std::string quoted(std::string_view text) {
  constexpr size_t kShown = 24;
  return fmt::format("\"{}{}\"", client::printable(text.substr(0, kShown)),
                     text.size() > kShown ? "..." : "");
}

}  // namespace k1b::cli
