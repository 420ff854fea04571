// CUDA's errors as the library's statuses.
#pragma once

#include <cuda_runtime_api.h>

#include "k1batch.h"

namespace k1b {

// What else is known when CUDA reports an error.
struct Circumstances {
  int driver_version;    // 0 where there is no driver, which the runtime reports as an old one.
  bool starting;         // No work has been given to the GPU yet, so it cannot have faulted.
  bool forked;           // This process is a child of the one that loaded the library.
  bool cramped = false;  // A driver is starting, and a limit leaves it too little address space.
};

constexpr k1b_status status_of_cuda(cudaError_t error, const Circumstances& now) {
  switch (error) {
    case cudaSuccess:
      return K1B_OK;
    case cudaErrorMemoryAllocation:
      return now.cramped ? K1B_ERROR_HOST_MEMORY : K1B_ERROR_DEVICE_MEMORY;
    case cudaErrorInsufficientDriver:
      if (now.driver_version != 0) return K1B_ERROR_OLD_DRIVER;
      return now.cramped ? K1B_ERROR_HOST_MEMORY : K1B_ERROR_NO_DRIVER;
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
    case cudaErrorInvalidKernelImage:
    case cudaErrorInvalidPtx:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
      return K1B_ERROR_UNSUPPORTED_DEVICE;
    case cudaErrorDevicesUnavailable:
    case cudaErrorDeviceAlreadyInUse:
    case cudaErrorDeviceNotLicensed:
    case cudaErrorSystemNotReady:
    case cudaErrorMpsConnectionFailed:
    case cudaErrorMpsRpcFailure:
    case cudaErrorMpsServerNotReady:
    case cudaErrorMpsMaxClientsReached:
    case cudaErrorMpsMaxConnectionsReached:
    case cudaErrorMpsClientTerminated:
      return K1B_ERROR_DEVICE_UNAVAILABLE;
    case cudaErrorECCUncorrectable:
      return K1B_ERROR_DEVICE_FAULT;
    case cudaErrorInitializationError:
      return now.forked ? K1B_ERROR_FORKED : K1B_ERROR_DRIVER_START;
    default:
      if (now.cramped) return K1B_ERROR_HOST_MEMORY;
      return now.starting ? K1B_ERROR_DRIVER_START : K1B_ERROR_DEVICE_FAULT;
  }
}

}  // namespace k1b
