// The device interface over CUDA: the library's one caller of cudart.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include <vector>

#include "lib/base/error.h"
#include "lib/base/fork.h"
#include "lib/device/cuda_status.h"
#include "lib/device/device.h"

namespace k1b {
namespace {

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  throw Error{status_of_cuda(error, driver_version)};
}

// The driver and the runtime give an error the same number.
void check(CUresult result) { check(static_cast<cudaError_t>(result)); }

cudaDeviceProp describe(int number) {
  claim_cuda();
  int count = 0;
  check(cudaGetDeviceCount(&count));
  require(number >= 0 && number < count, K1B_ERROR_NO_DEVICE);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, number));
  return properties;
}

// A function of the driver, without linking to it.
template <class Function>
Function* driver_function(const char* name) {
  void* address = nullptr;
#if CUDART_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault, nullptr));
#else
  check(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault, nullptr));
#endif
  require(address != nullptr, K1B_ERROR_OLD_DRIVER);
  return reinterpret_cast<Function*>(address);
}

// A device's primary context, which like the runtime's lasts until the process ends. cudaSetDevice
// would not do: switching back with it starts a context on a device that the caller never used.
class PrimaryContext {
 public:
  explicit PrimaryContext(int number) {
    CUdevice device = 0;
    check(driver_function<decltype(cuDeviceGet)>("cuDeviceGet")(&device, number));
    check(driver_function<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain")(&context_,
                                                                                          device));
  }

  // Calls the runtime in this context, and leaves the thread's own as it was.
  template <class Call>
  cudaError_t run(Call call) const noexcept {
    const CUresult pushed = push_(context_);
    if (pushed != CUDA_SUCCESS) return static_cast<cudaError_t>(pushed);
    const cudaError_t error = call();
    CUcontext popped = nullptr;
    pop_(&popped);
    return error;
  }

 private:
  CUresult (*push_)(CUcontext) = driver_function<CUresult(CUcontext)>("cuCtxPushCurrent");
  CUresult (*pop_)(CUcontext*) = driver_function<CUresult(CUcontext*)>("cuCtxPopCurrent");
  CUcontext context_ = nullptr;
};

class CudaDevice final : public Device {
 public:
  CudaDevice(int number, const cudaDeviceProp& card)
      : context_(number),
        properties_{card.name, static_cast<uint32_t>(card.multiProcessorCount), 0} {
    size_t total = 0;
    check(context_.run([&] { return cudaMemGetInfo(&properties_.free_memory, &total); }));
    // Load every kernel now. Loading one at its first launch can wait on the device.
    for (uint32_t step = 0; step < kStepCount; ++step) {
      cudaFuncAttributes attributes{};
      check(
          context_.run([&] { return cudaFuncGetAttributes(&attributes, kernel_of(Step{step})); }));
    }
  }

  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;

  ~CudaDevice() override {
    for (const Owned& each : owned_) {
      if (each.handle != nullptr) context_.run([&] { return each.release(each.handle); });
    }
  }

  const Properties& properties() const override { return properties_; }

  uint8_t* allocate(Memory kind, size_t size) override {
    const bool pinned = kind == Memory::kPinned;
    void*& memory = owned_.emplace_back(Owned{pinned ? cudaFreeHost : cudaFree}).handle;
    const cudaError_t error = context_.run(
        [&] { return pinned ? cudaMallocHost(&memory, size) : cudaMalloc(&memory, size); });
    require(!pinned || error != cudaErrorMemoryAllocation, K1B_ERROR_HOST_MEMORY);
    check(error);
    return static_cast<uint8_t*>(memory);
  }

  Queue create_queue(bool urgent) override {
    const auto destroy = [](void* queue) { return cudaStreamDestroy(stream(queue)); };
    Owned& owned = owned_.emplace_back(Owned{destroy});
    cudaStream_t created = nullptr;
    check(context_.run([&] {
      return cudaStreamCreateWithPriority(&created, cudaStreamNonBlocking, urgent ? -1 : 0);
    }));
    return owned.handle = created;
  }

  void copy(Queue queue, void* destination, const void* source, size_t size) override {
    check(context_.run([&] {
      return cudaMemcpyAsync(destination, source, size, cudaMemcpyDefault, stream(queue));
    }));
  }

  void launch(Queue queue, const Launch& launch, const Chunk& chunk) override {
    const dim3 grid((launch.threads + launch.block - 1) / launch.block, launch.roles);
    void* arguments[] = {const_cast<Chunk*>(&chunk), const_cast<uint32_t*>(&launch.threads)};
    check(context_.run([&] {
      return cudaLaunchKernel(kernel_of(launch.step), grid, launch.block, arguments, 0,
                              stream(queue));
    }));
  }

  bool is_idle(Queue queue) override {
    const cudaError_t error = context_.run([&] { return cudaStreamQuery(stream(queue)); });
    if (error == cudaErrorNotReady) return false;
    check(error);
    return true;
  }

  void abandon() noexcept override { owned_.clear(); }

 private:
  // Listed before it is acquired, so that running out of host memory cannot leak it.
  struct Owned {
    cudaError_t (*release)(void*);
    void* handle = nullptr;
  };

  static cudaStream_t stream(Queue queue) { return static_cast<cudaStream_t>(queue); }

  PrimaryContext context_;
  Properties properties_;
  std::vector<Owned> owned_;
};

}  // namespace

std::unique_ptr<Device> open_device(int number) {
  return std::make_unique<CudaDevice>(number, describe(number));
}

std::string device_name(int number) { return describe(number).name; }

}  // namespace k1b
