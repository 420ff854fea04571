// In a library that dlopen has loaded, glibc allocates a thread's thread-local data at its first
// use, and ends the process if it cannot. Throwing uses such data, and so does CUDA.
#pragma once

namespace k1b {

// Allocates this thread's, unless it has them. Returns false if memory is too short to try: the
// thread must then neither throw nor call CUDA.
bool has_thread_data() noexcept;

}  // namespace k1b
