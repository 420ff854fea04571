#include "programs/command/summary.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace k1b::cli {
namespace {

std::string backends_used(const k1b_info& info) {
  const std::string gpu = fmt::format("cuda ({})", info.device_name);
  std::string cpu =
      fmt::format("{} ({}, {} threads", info.backend == K1B_BACKEND_REFERENCE ? "reference" : "cpu",
                  k1b_engine_name(info.cpu_engine), info.threads);
  if (info.device_status != K1B_OK)
    cpu += fmt::format("; {}", k1b_status_string(info.device_status));
  cpu += ')';
  if (info.cpu_rows == 0) return info.backend == K1B_BACKEND_CUDA ? gpu : cpu;
  return info.gpu_rows == 0 ? cpu : fmt::format("{} and {}", gpu, cpu);
}

}  // namespace

std::string describe(const Cause& cause) {
  std::string text = fmt::format("the {} {}", name_of(cause.column), cause.flaw->what);
  return cause.flaw->remedy == nullptr ? text : fmt::format("{}: {}", text, cause.flaw->remedy);
}

void Summary::add(const Sheet& sheet, const std::string& file, size_t lines_before) {
  rows_ += sheet.size();
  invalid_ += sheet.invalid_count();
  const auto place_of = [&](const Sightings& seen) {
    return fmt::format("{}: {} {}", file, sheet.unit(), lines_before + seen.first);
  };
  if (skipped_ == 0 && sheet.skipped().count > 0) first_skipped_ = place_of(sheet.skipped());
  skipped_ += sheet.skipped().count;
  for (const auto& entry : sheet.flaws()) {
    const auto same = [&](const Malformed& each) { return each.cause == entry.first; };
    if (const auto known = std::find_if(malformed_.begin(), malformed_.end(), same);
        known != malformed_.end()) {
      known->count += entry.second.count;
    } else {
      malformed_.push_back({entry.first, entry.second.count, place_of(entry.second)});
    }
  }
  const bool is_long = rows_ >= 100'000 || stopwatch_.seconds() > 1;
  shows_progress_ = is_long && isatty(STDERR_FILENO) != 0;
  if (shows_progress_) std::cerr << fmt::format("{} rows so far\r", rows_);
}

void Summary::clear_progress() {
  if (std::exchange(shows_progress_, false)) std::cerr << "\033[K";
}

int Summary::print(const k1b_info& info, bool with_answers) {
  clear_progress();
  std::sort(malformed_.begin(), malformed_.end(), [](const Malformed& a, const Malformed& b) {
    return std::tie(b.count, a.first_place) < std::tie(a.count, b.first_place);
  });
  for (const Malformed& each : malformed_) {
    std::cerr << fmt::format("{} malformed: {} (first at {})\n", each.count, describe(each.cause),
                             each.first_place);
  }
  if (skipped_ > 0) {
    std::cerr << fmt::format("{} skipped, with no answer: every cell is empty (first at {})\n",
                             skipped_, first_skipped_);
  }
  if (last_nulls_ > 0) {
    std::cerr << fmt::format(
        "{} skipped, with no answer: empty lines at the end of a file, which may be nulls\n",
        last_nulls_);
  }
  std::cerr << fmt::format("{} rows, {} invalid, {}backend {}, {:.0f} rows/s\n", rows_, invalid_,
                           with_answers ? fmt::format("{} disagree, ", disagreements_) : "",
                           backends_used(info), static_cast<double>(rows_) / stopwatch_.seconds());
  return (with_answers ? disagreements_ : invalid_) == 0 ? 0 : 1;
}

}  // namespace k1b::cli
