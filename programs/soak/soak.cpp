// k1batch-soak: qualifies a card or a CPU by keeping it hot, and checking its answers, for a given
// time.
#include <fmt/format.h>

#include <chrono>
#include <future>

#include "programs/shared/options.h"
#include "programs/soak/hot_round.h"

namespace {

using Clock = std::chrono::steady_clock;
using k1b::client::write_output;
using k1b::tools::Tally;

void add(Tally& total, const Tally& part) {
  total.hot += part.hot;
  total.sampled += part.sampled;
  total.ordinary += part.ordinary;
  total.constructed += part.constructed;
  total.invalid += part.invalid;
  total.disagreements.insert(total.disagreements.end(), part.disagreements.begin(),
                             part.disagreements.end());
}

// Batches of 1 to 65,536 rows reach both kinds of kernel, and several chunks a call.
Tally soak_mixed(const k1batch::Context& context, bool one_row, uint64_t seed,
                 Clock::time_point end) {
  k1b_config alone = k1batch::config_for(K1B_BACKEND_REFERENCE);
  alone.threads = 1;
  const k1batch::Context reference(alone);
  k1b::vectors::Random random(seed);
  Tally total;
  do {
    const k1b::Check kind = k1b::kChecks.at(random.below(4));
    const bool time_is_short = end - Clock::now() < std::chrono::seconds(8);
    const size_t count = 1 + random.below(size_t{1} << random.between(0, time_is_short ? 12 : 16));
    add(total, k1b::tools::soak_round(one_row ? nullptr : context.get(), kind, count,
                                      count < 256 ? 4 : 256, random));
    if (kind == k1b::Check::kRecover && !one_row)
      add(total, k1b::tools::transaction_round(context, reference, count, random));
  } while (Clock::now() < end && total.disagreements.empty());
  return total;
}

Tally soak_hot(k1b_context* context, size_t count, uint64_t seed, Clock::time_point end) {
  k1b::vectors::Random random(seed);
  k1b::tools::HotRounds rounds(context, count, random);
  Tally total;
  do {
    add(total, rounds.next());
  } while (Clock::now() < end && total.disagreements.empty());
  return total;
}

int run(int argc, char** argv) {
  k1b_config config = k1batch::config_for(K1B_BACKEND_CUDA);
  unsigned seconds = 60;
  uint32_t seed = std::random_device()();
  CLI::App app(
      "Keeps a GPU or a CPU hot with random signatures, and compares it with libsecp256k1.\n"
      "Exit status: 0 all agree, 1 not, 2 could not run.",
      "k1batch-soak");
  k1b::client::add_context_options(app, config);
  app.add_option("--seconds", seconds, "How long to run")->capture_default_str();
  app.add_option("--seed", seed, "Random unless given");
  bool one_row = false;
  app.add_flag("--one-row", one_row, "Soak the one-row calls, which take no context")
      ->excludes("--backend", "--max-cpu-engine");
  if (!k1b::client::parse_options(app, argc, argv)) return 0;
  if (one_row) config.backend = K1B_BACKEND_REFERENCE;  // It only counts the threads.

  const k1batch::Context context(config);
  const k1b_info before = context.info();
  std::string subject = fmt::format("the CPU ({})", k1b_engine_name(before.cpu_engine));
  if (before.backend == K1B_BACKEND_CUDA) subject = before.device_name;
  if (one_row)
    subject = fmt::format("the one-row calls ({})", k1b_engine_name(k1batch::one_info().engine));
  write_output(fmt::format("soaking {} for {} s, with seed {} and {} threads\n", subject, seconds,
                           seed, before.threads));
  const Clock::time_point end = Clock::now() + std::chrono::seconds(seconds);
  std::vector<std::future<Tally>> threads;
  const size_t hot_count = before.backend == K1B_BACKEND_CUDA ? 1 << 18 : 1 << 12;
  for (uint64_t i = 0; i < std::max<uint64_t>(before.threads, 2); ++i) {
    threads.push_back(std::async(std::launch::async, [&, i] {
      return i % 2 == 0 && i < 16
                 ? soak_hot(one_row ? nullptr : context.get(), hot_count, i << 32 | seed, end)
                 : soak_mixed(context, one_row, i << 32 | seed, end);
    }));
  }
  Tally total;
  for (auto& thread : threads) add(total, thread.get());

  for (const std::string& line : total.disagreements) write_output(line + '\n');
  const k1b_info after = context.info();
  write_output(fmt::format(
      "{} random signatures recovered or verified, {} of them put to libsecp256k1\n"
      "{} distinct signed or corrupted rows and {} constructed, all put to libsecp256k1\n"
      "{} invalid, {} on the GPU, {} by a rare path\n"
      "{} disagreements\n",
      total.hot, total.sampled, total.ordinary, total.constructed, total.invalid, after.gpu_rows,
      after.detour_rows + after.cpu_detour_rows, total.disagreements.size()));
  // AUTO hides a fault by finishing on the CPU, but such a card has not passed.
  if (after.device_faults != 0) k1batch::throw_on_error(after.device_status);
  if (after.cpu_faults != 0 || (one_row && k1batch::one_info().faults != 0))
    throw std::runtime_error("the CPU's engine failed a self-check");
  return total.disagreements.empty() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  return k1b::client::run_program("k1batch-soak", [&] { return run(argc, argv); });
}
