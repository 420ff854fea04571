// The one part of the device interface that needs no open device.
#pragma once

#include <string>

namespace k1b {

std::string device_name(int number);

}  // namespace k1b
