// Comes first in an engine's source file, which has defined K1B_TARGET as a name of its own.
//
// Between K1B_BEGIN_TARGET and K1B_END_TARGET, code may use more instructions. All of it is in that
// name's namespace. The standard library has no such namespace, so its headers come here, before
// the region begins.
#pragma once

#include "math/portable.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <new>
#include <type_traits>

#include "cpu/compilers.h"
#include "cpu/engine.h"
#include "cpu/features.h"

// GCC leaves the assignments that it writes itself outside the region, and they call this one's.
#include "cpu/scalar/four_words.h"
