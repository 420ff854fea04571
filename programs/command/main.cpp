// The k1batch command: its options, and its exit status.
#include <iostream>

#include "programs/command/commands.h"
#include "programs/shared/context.h"
#include "programs/shared/options.h"

namespace {

using k1b::cli::Encoding;
using k1b::client::add_choice;

constexpr int kCouldNotRun = 2;

constexpr const char* kFooter = R"(A CSV file's header tells its kind. All bytes are hex.
  ecdsa    pubkey,digest,signature               kat: valid
  recover  digest,signature,recovery_id          kat: address, empty if it must fail
  schnorr  pubkey,message,signature              kat: valid
  tweak    internal_key,tweak,output_key,parity  kat: valid
Wycheproof's ECDSA JSON and BIP-340's CSV are read as published.

Exit status: 0 all valid or all agree, 1 not, 2 could not run.)";

int run(int argc, char** argv) {
  k1b_config config = k1b::client::config_for(K1B_BACKEND_AUTO);
  k1b::cli::ReadOptions options;
  std::vector<std::string> paths;

  CLI::App app("Checks secp256k1 signatures in batches.", "k1batch");
  app.set_version_flag("--version", k1b_version());
  app.require_subcommand(1)->footer(kFooter);
  CLI::App* verify =
      app.add_subcommand("verify", "Print a line a row: 1 or 0; for recovery, the address or 0");
  CLI::App* kat = app.add_subcommand("kat", "Compare with the answers in the files");
  CLI::App* info =
      app.add_subcommand("info", "Show the version, devices and backend, and self-test");
  for (CLI::App* command : {verify, kat, info}) k1b::client::add_context_options(*command, config);
  for (CLI::App* command : {verify, kat}) {
    add_choice<k1b_high_s>(*command, "--high-s", options.high_s,
                           {{"accept", K1B_HIGH_S_ACCEPT}, {"reject", K1B_HIGH_S_REJECT}},
                           "The rule for s above n/2, in ECDSA and recovery");
    add_choice(
        *command, "--signature", options.encoding,
        {{"der", Encoding::kDer}, {"der-lax", Encoding::kDerLax}, {"compact", Encoding::kCompact}},
        "How the signatures of an ECDSA file are encoded");
    command->add_option("FILE", paths, "A file of rows, or - for standard input")->required();
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kCouldNotRun;
  }
  if (info->parsed()) return k1b::cli::show_info(config);
  options.with_answers = kat->parsed();
  return k1b::cli::check_files(config, options, paths);
}

}  // namespace

int main(int argc, char** argv) try {
  std::ios::sync_with_stdio(false);
  return run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "k1batch: " << error.what() << '\n';
  return kCouldNotRun;
}
