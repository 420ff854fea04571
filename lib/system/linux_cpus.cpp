// How much of the machine the process may use.
#ifdef __linux__

#include <dirent.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "k1batch.h"
#include "lib/system/linux.h"
#include "lib/system/system.h"

namespace k1b {
namespace {

// The start of a file, or nothing if it cannot be read.
std::string read_file(const std::string& path) {
  std::string text(8192, '\0');
  FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return {};
  text.resize(std::fread(text.data(), 1, text.size(), file));
  static_cast<void>(std::fclose(file));
  return text;
}

// From "QUOTA PERIOD". Without a limit the quota is "max" or -1.
size_t cpus_of(const std::string& text) {
  char* rest = nullptr;
  const long long quota = std::strtoll(text.c_str(), &rest, 10);
  const long long period = std::strtoll(rest, nullptr, 10);
  return quota > 0 && period > 0 ? static_cast<size_t>((quota - 1) / period + 1) : SIZE_MAX;
}

size_t quota_in(const std::string& folder, bool v2) {
  return cpus_of(v2 ? read_file(folder + "/cpu.max")
                    : read_file(folder + "/cpu.cfs_quota_us") +
                          read_file(folder + "/cpu.cfs_period_us"));
}

// Takes the text before the next separator, and the separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

// None, if the system does not say. 0 is the calling thread.
Cpus cpus_of_thread(pid_t thread) {
  Cpus cpus;
  sched_getaffinity(thread, sizeof cpus.mask, reinterpret_cast<cpu_set_t*>(cpus.mask.data()));
  return cpus;
}

}  // namespace

// If that is refused, the thread works all the same.
void Cpus::adopt() const {
  if (mask == cpus_of_thread(0).mask) return;
  sched_setaffinity(0, sizeof mask, reinterpret_cast<const cpu_set_t*>(mask.data()));
}

Cpus Cpus::of_process() {
  Cpus all;
  const auto add = [&](pid_t thread) {
    const Cpus own = cpus_of_thread(thread);
    for (size_t i = 0; i < own.mask.size(); ++i) all.mask[i] |= own.mask[i];
  };
  add(getpid());
  if (DIR* tasks = opendir("/proc/self/task")) {
    // "." and ".." read as 0, which is the calling thread.
    while (const dirent* task = readdir(tasks)) {
      add(static_cast<pid_t>(std::strtol(task->d_name, nullptr, 10)));
    }
    closedir(tasks);
  }
  return all;
}

size_t cgroup_cpu_quota(const std::string& root) {
  size_t lowest = SIZE_MAX;
  const std::string lines = read_file(root + "/proc/self/cgroup");
  for (std::string_view rest = lines; !rest.empty();) {
    std::string_view path = take_until(rest, '\n');  // ID:CONTROLLERS:PATH
    take_until(path, ':');
    const std::string controllers(take_until(path, ':'));
    const bool v2 = controllers.empty();
    if (!v2 && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
    // In a container the mount may start below the hierarchy's root, so folders can be missing.
    for (std::string folder = root + (v2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
         !path.empty();) {
      folder.append("/").append(take_until(path, '/'));
      lowest = std::min(lowest, quota_in(folder, v2));
    }
  }
  return lowest;
}

size_t usable_cpu_count() {
  size_t count = 0;
  for (const uint64_t word : Cpus::of_process().mask)
    count += static_cast<size_t>(std::popcount(word));
  return std::clamp<size_t>(std::min(count, cgroup_cpu_quota()), 1, K1B_MAX_THREADS);
}

size_t current_cpu() { return static_cast<size_t>(sched_getcpu()); }

int niceness() {
  const bool is_idler = (sched_getscheduler(0) & ~SCHED_RESET_ON_FORK) == SCHED_IDLE;
  return is_idler ? PRIO_MAX : getpriority(PRIO_PROCESS, 0);
}

size_t available_memory(const std::string& root) {
  constexpr std::string_view kName = "MemAvailable:";
  const std::string text = read_file(root + "/proc/meminfo");
  const size_t place = text.find(kName);
  if (place == std::string::npos) return 0;
  return std::strtoull(&text[place + kName.size()], nullptr, 10) * 1024;
}

}  // namespace k1b

#endif
