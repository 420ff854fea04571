// The fixture of tests that turn the stand-in's knobs.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/hooks.h"
#include "tests/support/stand_in.h"

namespace k1b::test {

class StandInTest : public testing::Test {
 protected:
  void SetUp() override { reset_stand_in(); }
  void TearDown() override {
    reset_stand_in();
    bounds_may_break = false;
  }
};

}  // namespace k1b::test
