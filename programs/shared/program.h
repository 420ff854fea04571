// What the programs' main functions have in common.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace k1b::client {

constexpr int kCouldNotRun = 2;

// Text from outside, with nothing in it that a terminal would obey. Letters of any script stay.
std::string printable(std::string_view text);

// Throws unless all of it was written.
void write_output(std::string_view text);

// Returns what `body` does. If that throws, or memory runs out, it prints why and the status is
// kCouldNotRun.
int run_program(const char* name, const std::function<int()>& body);

}  // namespace k1b::client
