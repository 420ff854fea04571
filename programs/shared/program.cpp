#include "programs/shared/program.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace k1b::client {
namespace {

const char* program_name = "";

// It allocates nothing.
void complain(const char* cause) {
  static_cast<void>(std::fprintf(stderr, "%s: %s\n", program_name, cause));
}

}  // namespace

std::string printable(std::string_view text) {
  // fmt's form for debugging, less its quotes and the escapes that only they need.
  const std::string escaped = fmt::format("{:?}", text);
  std::string shown;
  for (size_t i = 1; i + 1 < escaped.size(); ++i) {
    if (escaped[i] == '\\' && (escaped[i + 1] == '"' || escaped[i + 1] == '\\')) ++i;
    shown += escaped[i];
  }
  return shown;
}

void write_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "could not write to standard output");
  }
}

int run_program(const char* name, const std::function<int()>& body) {
  program_name = name;
  // Not by an exception: some destructors allocate, and would abort on the way out.
  std::set_new_handler([] {
    complain("out of memory");
    std::_Exit(kCouldNotRun);
  });
  try {
    return body();
  } catch (const std::exception& error) {
    complain(error.what());
    return kCouldNotRun;
  }
}

}  // namespace k1b::client
