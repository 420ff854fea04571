#include "tests/support/bounds.h"

#include <cstdlib>
#include <iostream>

#include "cuda/arithmetic/portable.h"

void k1b::bound_broken(const char* condition, const char* file, int line) {
  if (test::bounds_may_break) return;
  std::cerr << file << ':' << line << ": broken bound: " << condition << '\n';
  std::abort();
}
