// How a status travels inside the library. None gets past the C entry points.
#pragma once

#include <new>

#include "k1batch.h"

namespace k1b {

struct alignas(8) Error {
  k1b_status status = K1B_OK;
  int32_t cuda_error = 0;  // CUDA's own number, if the error came from there.

  bool failed() const { return status != K1B_OK; }
  void throw_if_failed() const {
    if (failed()) throw Error{*this};
  }
};

inline void require(bool condition, k1b_status otherwise) {
  if (!condition) throw Error{otherwise};
}

// Runs `work`, and returns whatever it throws as an Error.
template <class Work>
Error error_of(Work work) noexcept {
  try {
    work();
    return {};
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {K1B_ERROR_HOST_MEMORY};
  } catch (...) {
    return {K1B_ERROR_INTERNAL};
  }
}

}  // namespace k1b
