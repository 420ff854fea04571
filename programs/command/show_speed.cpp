// `speed`.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "lib/base/stopwatch.h"
#include "programs/command/commands.h"
#include "programs/generator/ordinary.h"
#include "programs/shared/program.h"

namespace k1b::cli {
namespace {

// About a block's checks. Signing is slower than what is timed, so the rows repeat.
constexpr size_t kRows = 8192;
constexpr size_t kDistinctRows = 1024;

struct Contender {
  std::string name;
  k1batch::Context context;
};

// libsecp256k1 comes first.
std::vector<Contender> open_all(k1b_config config) {
  std::vector<Contender> all;
  config.backend = K1B_BACKEND_REFERENCE;
  all.push_back({"libsecp256k1", k1batch::Context(config)});
  config.backend = K1B_BACKEND_CPU;
  for (const k1b_engine engine : {K1B_ENGINE_SCALAR, K1B_ENGINE_AVX2, K1B_ENGINE_IFMA}) {
    config.max_cpu_engine = engine;
    k1batch::Context context(config);
    if (context.info().cpu_engine != engine) continue;
    all.push_back({fmt::format("cpu ({})", k1b_engine_name(engine)), std::move(context)});
  }
  config.backend = K1B_BACKEND_AUTO;
  config.gpu_min_rows = 1;
  k1batch::Context context(config);
  if (context.info().backend == K1B_BACKEND_CUDA) all.push_back({"cuda", std::move(context)});
  return all;
}

// Signed rows of one check, of which one in a hundred is spoiled.
class Trial {
 public:
  explicit Trial(Check check) : check_(check), valid_(kRows), addresses_(20 * kRows) {
    vectors::Random random(1);
    while (rows_.size() < kDistinctRows) {
      client::Row& row = rows_.emplace_back(vectors::signed_row(check, random));
      if (rows_.size() % 100 == 0) vectors::corrupt(check, row, random);
      std::copy(row.message.begin(), row.message.end(), row.digest.begin());
    }
    while (rows_.size() < kRows) rows_.push_back(rows_[rows_.size() - kDistinctRows]);
  }

  const char* name() const { return name_of(check_); }

  // The seconds of one call, or with no context of a call for each row. Its answers must be those
  // of the first, which must have all rows.
  double time(const std::string& name, k1b_context* context, size_t count) {
    client::RowViews views = client::views_of(rows_.front());
    views.message = views.digest;
    std::fill(valid_.begin(), valid_.end(), 2);
    std::fill(addresses_.begin(), addresses_.end(), 2);
    const Stopwatch stopwatch;
    k1batch::throw_on_error(client::call(context, check_, count, views, K1B_HIGH_S_ACCEPT,
                                         {valid_.data(), {}, {addresses_.data(), 20}}));
    const double seconds = stopwatch.seconds();
    if (expected_.first.empty()) expected_ = {valid_, addresses_};
    if (std::memcmp(valid_.data(), expected_.first.data(), count) != 0 ||
        std::memcmp(addresses_.data(), expected_.second.data(), 20 * count) != 0) {
      throw std::runtime_error(name + " disagrees with libsecp256k1");
    }
    return seconds;
  }

 private:
  Check check_;
  std::vector<client::Row> rows_;
  Bytes valid_, addresses_;
  std::pair<Bytes, Bytes> expected_;
};

using Turns = std::array<double, 3>;

double median(Turns seconds) {
  std::sort(seconds.begin(), seconds.end());
  return seconds[1];
}

void show_batches(const std::vector<Contender>& all, std::vector<Trial>& trials) {
  std::string line =
      fmt::format("Thousands of rows a second, in calls of {} rows on {} threads\n{:8}", kRows,
                  all.front().context.info().threads, "");
  for (const Contender& each : all)
    line += fmt::format("{:>{}}", each.name, &each == all.data() ? 13 : 16);
  client::write_output(line + '\n');
  for (Trial& trial : trials) {
    std::vector<Turns> seconds(all.size());
    for (size_t turn = 0; turn < 3; ++turn) {
      for (size_t i = 0; i < all.size(); ++i)
        seconds[i].at(turn) = trial.time(all[i].name, all[i].context.get(), kRows);
    }
    line = fmt::format("{:8}{:13.0f}", trial.name(), kRows / median(seconds[0]) / 1e3);
    for (size_t i = 1; i < all.size(); ++i) {
      line +=
          fmt::format("{:>16}", fmt::format("{:.0f} ({:.1f}x)", kRows / median(seconds[i]) / 1e3,
                                            median(seconds[0]) / median(seconds[i])));
    }
    client::write_output(line + '\n');
  }
}

void show_one_row(std::vector<Trial>& trials) {
  k1b_config config = k1batch::config_for(K1B_BACKEND_REFERENCE);
  config.threads = 1;
  const k1batch::Context reference(config);
  const std::string name = fmt::format("k1batch ({})", k1b_engine_name(k1batch::one_info().engine));
  client::write_output(fmt::format("\nMicroseconds for one row at a time\n{:8}{:>13}{:>20}\n", "",
                                   "libsecp256k1", name));
  for (Trial& trial : trials) {
    Turns theirs = {};
    Turns ours = {};
    for (size_t turn = 0; turn < 3; ++turn) {
      theirs.at(turn) =
          trial.time("libsecp256k1", reference.get(), kDistinctRows) * 1e6 / kDistinctRows;
      ours.at(turn) = trial.time(name, nullptr, kDistinctRows) * 1e6 / kDistinctRows;
    }
    client::write_output(
        fmt::format("{:8}{:13.1f}{:>20}\n", trial.name(), median(theirs),
                    fmt::format("{:.1f} ({:.1f}x)", median(ours), median(theirs) / median(ours))));
  }
}

}  // namespace

int show_speed(const k1b_config& config) {
  std::vector<Trial> trials(kChecks.begin(), kChecks.end());
  show_batches(open_all(config), trials);
  show_one_row(trials);
  return 0;
}

}  // namespace k1b::cli
