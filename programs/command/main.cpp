// The k1batch command: its options, and its exit status.
#include <fmt/format.h>

#include <charconv>

#include "programs/command/commands.h"
#include "programs/shared/options.h"

namespace {

using k1b::cli::Encoding;
using k1b::client::add_choice;

std::string footer() {
  std::string kinds;
  for (const k1b::client::Format& format : k1b::client::formats()) {
    kinds += fmt::format("  {:9} {:37} {}\n", format.name, format.header(), name_of(format.answer));
  }
  return fmt::format(R"(A CSV file's header tells its kind. All bytes are hex.
  {:9} {:37} {}
{}valid is 1 or 0. address is empty for a row that must fail.
Raw transactions, one a line, need no header.
Wycheproof's ECDSA JSON and BIP-340's CSV are read as published.

Examples:
  k1batch verify --signature der-lax block.csv > verdicts.txt
  k1batch verify --chain-id 1 transactions.csv > senders.txt
  k1batch kat vectors/ecdsa.csv

Exit status: 0 all valid or all agree, 1 not, 2 could not run.)",
                     "KIND", "COLUMNS", "ANSWER, FOR kat", kinds);
}

// CLI11 would take -1 for the largest number, and 010 for 8.
std::string check_decimal(const std::string& text) {
  uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return std::to_string(value) == text ? "" : "needs a whole number below 2^64, in decimal";
}

void add_read_options(CLI::App& command, k1b::cli::Rules& rules) {
  add_choice<std::optional<k1b_high_s>>(
      command, "--high-s", rules.high_s,
      {{"accept", K1B_HIGH_S_ACCEPT}, {"reject", K1B_HIGH_S_REJECT}},
      "The rule for s above n/2: by default reject for transactions, accept for recovery and "
      "der-lax, and else an error for verify");
  add_choice(
      command, "--signature", rules.encoding,
      {{"der", Encoding::kDer}, {"der-lax", Encoding::kDerLax}, {"compact", Encoding::kCompact}},
      "How the signatures of an ECDSA file are encoded");
  command.add_option("--chain-id", rules.chain_id, "The chain that transactions must be for")
      ->check(check_decimal)
      ->capture_default_str();
}

int run(int argc, char** argv) {
  k1b_config config = k1batch::config_for(K1B_BACKEND_AUTO);
  k1b::cli::ReadOptions options;
  std::vector<std::string> paths;

  CLI::App app("Checks secp256k1 signatures in batches.", "k1batch");
  app.set_version_flag("--version", k1b_version());
  app.require_subcommand(1)->footer(footer());
  CLI::App* verify = app.add_subcommand(
      "verify", "Print a line a row: 1 or 0; for recovery and transactions, the address or 0");
  CLI::App* kat =
      app.add_subcommand("kat", "Known-answer test: compare each row with the answer in its file");
  CLI::App* info =
      app.add_subcommand("info", "Show the version, devices and backend, and self-test");
  CLI::App* speed =
      app.add_subcommand("speed", "Time each backend that this machine has, beside libsecp256k1");
  k1b::client::add_machine_options(*speed, config);
  for (CLI::App* command : {verify, kat, info}) k1b::client::add_context_options(*command, config);
  for (CLI::App* command : {verify, kat}) {
    add_read_options(*command, options.rules);
    command->add_option("FILE", paths, "A file of rows, or - for standard input")->required();
  }
  verify->add_flag("--hashes", options.rules.with_hashes,
                   "For transactions, also print a comma and the hash");
  if (!k1b::client::parse_options(app, argc, argv)) return 0;
  if (info->parsed()) return k1b::cli::show_info(config);
  if (speed->parsed()) return k1b::cli::show_speed(config);
  options.with_answers = kat->parsed();
  options.rules.asks_for_high_s =
      verify->parsed();  // A file's own answers would show a wrong rule.
  return k1b::cli::check_files(config, options, paths);
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  return k1b::client::run_program("k1batch", [&] { return run(argc, argv); });
}
