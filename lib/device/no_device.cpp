// The device interface of a build without nvcc.
#include "lib/base/error.h"
#include "lib/device/device.h"

namespace k1b {

std::unique_ptr<Device> open_device(int /*number*/) { throw Error{K1B_ERROR_BUILT_WITHOUT_CUDA}; }

std::string device_name(int /*number*/) { throw Error{K1B_ERROR_BUILT_WITHOUT_CUDA}; }

}  // namespace k1b
