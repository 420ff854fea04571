// What only Linux can tell. `root` stands before each path.
#pragma once

#include <cstddef>
#include <string>

namespace k1b {

// The lowest CPU quota of the process's cgroup and those above it, v1 or v2, rounded up to whole
// CPUs. SIZE_MAX if there is none.
size_t cgroup_cpu_quota(const std::string& root = "");

// The memory that the kernel could hand out, its page cache included. 0 if it does not say.
size_t available_memory(const std::string& root = "");

}  // namespace k1b
