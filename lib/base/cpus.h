// How much of the machine the process may use.
#pragma once

#include <sched.h>

#include <array>
#include <cstddef>
#include <string>

namespace k1b {

// Room for the 8,192 CPUs that Linux can have. A cpu_set_t has room for 1,024.
class Cpus {
 public:
  // Those that a thread may run on, or none if the system does not say. 0 is the calling thread.
  static Cpus of_thread(pid_t thread);

  // Those that any thread of the process may run on. A thread that is pinned does not narrow it.
  static Cpus of_process();

  size_t count() const;

  // Lets the calling thread run on these. A sandbox may kill a process for asking, so it asks only
  // if that changes anything.
  void adopt() const;

 private:
  std::array<cpu_set_t, 8> sets_{};
};

// The lowest CPU quota of the process's cgroup and those above it, v1 or v2, rounded up to whole
// CPUs. SIZE_MAX if there is none. `root` stands before each path.
size_t cgroup_cpu_quota(const std::string& root = "");

// The default number of threads.
size_t usable_cpu_count();

// Of the calling thread. The higher it is, the longer the thread waits for a busy CPU.
int niceness();

// The memory that the kernel could hand out, its page cache included. 0 if it does not say.
size_t available_memory(const std::string& root = "");

}  // namespace k1b
