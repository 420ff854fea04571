// CUDA's errors as the library's statuses.
#pragma once

#include <cuda_runtime_api.h>

#include "k1batch.h"

namespace k1b {

// `driver_version` is 0 where there is no driver, which the runtime reports as an old one.
constexpr k1b_status status_of_cuda(cudaError_t error, int driver_version) {
  switch (error) {
    case cudaSuccess:
      return K1B_OK;
    case cudaErrorMemoryAllocation:
      return K1B_ERROR_DEVICE_MEMORY;
    case cudaErrorInsufficientDriver:
      return driver_version == 0 ? K1B_ERROR_NO_DRIVER : K1B_ERROR_OLD_DRIVER;
    case cudaErrorStubLibrary:
      return K1B_ERROR_NO_DRIVER;
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return K1B_ERROR_OLD_DRIVER;
    case cudaErrorNoDevice:
    case cudaErrorInvalidDevice:
      return K1B_ERROR_NO_DEVICE;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return K1B_ERROR_UNSUPPORTED_DEVICE;
    case cudaErrorDevicesUnavailable:
    case cudaErrorSystemNotReady:
      return K1B_ERROR_DEVICE_UNAVAILABLE;
    case cudaErrorInitializationError:
      return K1B_ERROR_FORKED;
    default:
      return K1B_ERROR_DEVICE_FAULT;
  }
}

}  // namespace k1b
