// All that the library asks of a system, beyond the standard library.
//
//   linux_cpus.cpp, linux_threads.cpp   Linux, with glibc or musl
//   posix.cpp                           Linux, macOS and the BSDs
//   elsewhere.cpp                       What a system gets in place of those that it lacks
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace k1b {

// ---- CPUs ----

class Cpus {
 public:
  // Those that any thread of the process may run on. A thread that is pinned does not narrow it.
  static Cpus of_process();

  // Lets the calling thread run on these. A sandbox may kill a process for asking, so it asks only
  // if that changes anything.
  void adopt() const;

  std::array<uint64_t, 128> mask{};  // Room for the 8,192 that Linux can have.
};

// The default number of threads.
size_t usable_cpu_count();

// A number that threads which run at the same time are unlikely to share.
size_t current_cpu();

// Of the calling thread. The higher it is, the longer the thread waits for a busy CPU.
int niceness();

// ---- Threads ----

// For debuggers and profilers.
void name_this_thread(const char* name);

// In a library that dlopen has loaded, glibc allocates a thread's thread-local data at its first
// use, and ends the process if it cannot. Throwing uses such data, and so does CUDA.
//
// This allocates the thread's, unless it has them. It returns false if memory is too short to try:
// the thread must then neither throw nor call CUDA.
bool has_thread_data() noexcept;

// glibc keeps a thread's thread-local data on its stack, and CUDA's runtime has so much that a
// thread of 32 KiB may start with 10. An engine or the driver, and a signal on top, need twice
// that. If so little is left, this runs the work on a thread that it waits for, and returns true.
bool ran_on_fresh_stack(void (*work)(void*), void* argument) noexcept;

// Blocks all signals but those of a thread's own faults. A new thread has its parent's mask from
// its first instruction.
class SignalsBlocked {
 public:
  SignalsBlocked();
  ~SignalsBlocked();
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  [[maybe_unused]] std::array<uint64_t, 16> before_{};
};

// Holds a pthread_cancel back.
class CancellingHeld {
 public:
  CancellingHeld();
  ~CancellingHeld();
  CancellingHeld(const CancellingHeld&) = delete;
  CancellingHeld& operator=(const CancellingHeld&) = delete;

 private:
  [[maybe_unused]] int before_ = 0;
};

// ---- Processes ----

// How many forks lie between this process and the one that loaded the library. It is cheap enough
// to ask for each row, which getpid() is not.
uint32_t fork_depth();

}  // namespace k1b
