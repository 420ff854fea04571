// Work that needs more stack than a caller has left.
//
// The system keeps a thread's thread-local data on its stack, and CUDA's runtime has so much that a
// thread of 32 KiB may start with 10. An engine or the driver, and a signal on top, need twice
// that.
#pragma once

namespace k1b {

bool stack_is_short() noexcept;

// Returns false if the system refuses the thread.
bool run_on_fresh_stack(void (*work)(void*), void* argument) noexcept;

// Runs `work`, which throws nothing: here if it can, and otherwise on a thread that this one waits
// for.
template <class Work>
void with_enough_stack(Work work) noexcept {
  const auto run = [](void* own) { (*static_cast<Work*>(own))(); };
  if (!stack_is_short() || !run_on_fresh_stack(run, &work)) work();
}

}  // namespace k1b
