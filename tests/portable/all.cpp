// The tests that need nothing but GoogleTest, as one file for any compiler.
#include "programs/shared/calls.cpp"
#include "tests/api/arguments_test.cpp"
#include "tests/api/cpp_test.cpp"
#include "tests/portable/recorded_test.cpp"
#include "tests/support/backend_test.cpp"
