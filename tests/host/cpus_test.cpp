// The CPU quota, from the files of both versions of cgroups, and the memory that is available.
#include "lib/system/linux.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace k1b::test {
namespace {

size_t quota_with(const std::string& membership, std::map<std::string, std::string> files) {
  namespace fs = std::filesystem;
  const fs::path root = testing::TempDir() + "k1batch-cgroup-" + std::to_string(getpid());
  files["../../../proc/self/cgroup"] = membership;
  for (const auto& [name, text] : files) {
    const fs::path path = (root / "sys/fs/cgroup" / name).lexically_normal();
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }
  const size_t quota = cgroup_cpu_quota(root);
  fs::remove_all(root);
  return quota;
}

TEST(CpuQuota, Version2) {
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "200000 100000"}}), 2U);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "200001 100000"}}), 3U);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "1000 100000"}}), 1U);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "max 100000"}}), SIZE_MAX);
  EXPECT_EQ(quota_with("0::/a/b:c", {{"a/cpu.max", "3 1"}, {"a/b:c/cpu.max", "5 1"}}), 3U);
  EXPECT_EQ(quota_with("0::/a/b:c", {{"a/cpu.max", "max 1"}, {"a/b:c/cpu.max", "5 1"}}), 5U);
}

TEST(CpuQuota, Version1InAContainer) {
  const std::string membership = "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/";
  const auto with_quota = [&](const char* quota) {
    return quota_with(membership,
                      {{"cpu/cpu.cfs_quota_us", quota}, {"cpu/cpu.cfs_period_us", "10"}});
  };
  EXPECT_EQ(with_quota("15"), 2U);
  EXPECT_EQ(with_quota("-1"), SIZE_MAX);
  EXPECT_EQ(quota_with("", {}), SIZE_MAX);
}

TEST(AvailableMemory, CountsThePageCache) {
  const std::string root = testing::TempDir() + "k1batch-memory-" + std::to_string(getpid());
  EXPECT_EQ(available_memory(root), 0U);
  std::filesystem::create_directories(root + "/proc");
  std::ofstream(root + "/proc/meminfo") << "MemFree:   4 kB\nMemAvailable:   7000000 kB\n";
  EXPECT_EQ(available_memory(root), size_t{7'000'000} * 1024);
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace k1b::test
