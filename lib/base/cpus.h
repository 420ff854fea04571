// How much of the machine the process may use.
#pragma once

#include <sched.h>

#include <cstddef>
#include <string>

namespace k1b {

// The CPUs that any thread of the process may run on. A thread that is pinned does not narrow it.
cpu_set_t process_cpus();

// The lowest CPU quota of the process's cgroup and those above it, v1 or v2, rounded up to whole
// CPUs. SIZE_MAX if there is none. `root` stands before each path.
size_t cgroup_cpu_quota(const std::string& root = "");

// The default number of threads.
size_t usable_cpu_count();

}  // namespace k1b
