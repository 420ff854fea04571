#include "tests/support/hooks.h"

#include <cstdlib>
#include <iostream>

#include "math/portable.h"

void k1b::bound_broken(const char* condition, const char* file, int line) {
  if (test::bounds_may_break) return;
  std::cerr << file << ':' << line << ": broken bound: " << condition << '\n';
  std::abort();
}

void k1b::on_live_value(void* value, size_t size) {
  if (test::hooks.live_values++ == test::hooks.strike_at)
    (*test::hooks.strike)(static_cast<uint8_t*>(value), size);
}

bool k1b::self_checks_are_on() { return test::hooks.self_checks; }
