// Writes constructed rows of one kind as CSV, with the answers that OpenSSL and libsecp256k1 agree
// on.
#include <CLI/CLI.hpp>
#include <iostream>

#include "programs/generator/constructed.h"

namespace k1b::vectors {
namespace {

using client::to_hex;

std::string line(Check kind, const Row& row, const Answer& answer) {
  const std::string valid = std::to_string(answer.valid);
  const std::string x_only = to_hex(std::span(row.key).first(32));
  switch (kind) {
    case Check::kEcdsa: {
      // A key of a length that no file would hold stays invalid at 66 bytes.
      Bytes key(row.key.begin(), row.key.end());
      key.resize(std::min<size_t>(row.key_size, 66));
      return to_hex(key) + ',' + to_hex(row.digest) + ',' + to_hex(to_der(row.signature)) + ',' +
             valid;
    }
    case Check::kRecover:
      return to_hex(row.digest) + ',' + to_hex(row.signature) + ',' +
             std::to_string(row.recovery_id) + ',' +
             (answer.valid != 0 ? to_hex(answer.address) : "");
    case Check::kSchnorr:
      return x_only + ',' + to_hex(row.message) + ',' + to_hex(row.signature) + ',' + valid;
    default:
      return x_only + ',' + to_hex(row.tweak) + ',' + to_hex(row.output_key) + ',' +
             std::to_string(row.parity) + ',' + valid;
  }
}

int write(Check kind, uint64_t seed, size_t count) {
  constexpr std::array kHeaders = {
      "pubkey,digest,signature,valid", "digest,signature,recovery_id,address",
      "pubkey,message,signature,valid", "internal_key,tweak,output_key,parity,valid"};
  std::cout << kHeaders.at(static_cast<size_t>(kind)) << ",comment\n";
  for (const auto& [family, row] : constructed_cases(kind, seed, count)) {
    const Answer answer = ask_openssl(kind, row);
    std::cout << line(kind, row, answer) << ",\"" << family->name << "\"\n";
    if (answer != ask_libsecp256k1(kind, row)) {
      std::cerr << "OpenSSL and libsecp256k1 disagree on the last row\n";
      return 1;
    }
  }
  return std::cout.flush() ? 0 : 2;
}

}  // namespace
}  // namespace k1b::vectors

int main(int argc, char** argv) try {
  using k1b::Check;
  std::map<std::string, Check> kinds;
  for (const Check kind : k1b::kChecks) kinds[name_of(kind)] = kind;
  std::string kind;
  uint64_t seed = 1;
  size_t count = 160;
  CLI::App app("Writes constructed rows and their answers as CSV.");
  app.add_option("kind", kind)->required()->check(CLI::IsMember(kinds));
  app.add_option("--seed", seed)->capture_default_str();
  app.add_option("--count", count)->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  return k1b::vectors::write(kinds.at(kind), seed, count);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
