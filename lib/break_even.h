// The batch size at which the GPU overtakes the CPU.
#pragma once

#include "lib/known_answers.h"

namespace k1b {

// Times both backends on this machine, for some milliseconds.
size_t measure_break_even(Check check, const Backend& gpu, const Backend& cpu);

}  // namespace k1b
