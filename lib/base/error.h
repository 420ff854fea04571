// How a status travels inside the library. None gets past the C entry points.
#pragma once

#include <new>

#include "k1batch.h"

namespace k1b {

struct Error {
  k1b_status status;
};

inline void require(bool condition, k1b_status otherwise) {
  if (!condition) throw Error{otherwise};
}

// Runs `work`, and turns whatever it throws into a status.
template <class Work>
k1b_status status_of(Work work) noexcept {
  try {
    work();
    return K1B_OK;
  } catch (const Error& error) {
    return error.status;
  } catch (const std::bad_alloc&) {
    return K1B_ERROR_HOST_MEMORY;
  } catch (...) {
    return K1B_ERROR_INTERNAL;
  }
}

}  // namespace k1b
