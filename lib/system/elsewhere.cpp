// The standard library's answers, or none, where a system's own are not used.
#include <algorithm>
#include <thread>

#include "k1batch.h"
#include "lib/system/system.h"

namespace k1b {

#ifndef __linux__
Cpus Cpus::of_process() { return {}; }

void Cpus::adopt() const {}

size_t usable_cpu_count() {
  return std::clamp<size_t>(std::thread::hardware_concurrency(), 1, K1B_MAX_THREADS);
}

// An id may be an address, whose low bits are the same for all threads.
size_t current_cpu() {
  return std::hash<std::thread::id>()(std::this_thread::get_id()) * 0x9e3779b97f4a7c15 >> 40;
}

int niceness() { return 0; }

void name_this_thread(const char* /*name*/) {}

bool has_thread_data() noexcept { return true; }

bool ran_on_fresh_stack(void (* /*work*/)(void*), void* /*argument*/) noexcept { return false; }
#endif

#ifdef _WIN32
SignalsBlocked::SignalsBlocked() = default;
SignalsBlocked::~SignalsBlocked() = default;
CancellingHeld::CancellingHeld() = default;
CancellingHeld::~CancellingHeld() = default;

uint32_t fork_depth() { return 0; }
#endif

}  // namespace k1b
