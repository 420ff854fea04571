// Writes constructed rows of one kind as CSV. The answers are those that OpenSSL and libsecp256k1
// agree on, or for transactions those that they were built to have.
#include <fmt/format.h>

#include "programs/generator/constructed.h"
#include "programs/generator/transactions.h"
#include "programs/shared/formats.h"
#include "programs/shared/options.h"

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

std::string rows_of(Check kind, uint64_t seed, size_t count) {
  std::string text;
  for (const auto& [family, row] : constructed_cases(kind, seed, count)) {
    const Answer answer = ask_openssl(kind, row);
    const std::string written = line(kind, row, answer);
    if (answer != ask_libsecp256k1(kind, row)) {
      throw std::runtime_error("OpenSSL and libsecp256k1 disagree on " + written);
    }
    text += written + ",\"" + family->name + "\"\n";
  }
  return text;
}

std::string transactions(uint64_t seed, size_t count) {
  std::string text;
  for (const auto& [name, bytes, sender] : transaction_cases(seed, count)) {
    const std::string address = sender.reason == K1B_REASON_NONE ? to_hex(sender.address) : "";
    // Empty, it would be a blank row to a reader that leaves out the comment.
    text += fmt::format("{},{},\"{}\"\n", bytes.empty() ? "0x" : to_hex(bytes), address, name);
  }
  return text;
}

int run(int argc, char** argv) {
  std::map<std::string, const client::Format*> formats;
  for (const client::Format& format : client::formats()) formats.emplace(format.name, &format);
  std::string kind;
  uint64_t seed = 1;
  size_t count = 160;
  CLI::App app("Writes constructed rows and their answers as CSV.");
  app.add_option("kind", kind)->required()->check(CLI::IsMember(formats));
  app.add_option("--seed", seed)->capture_default_str();
  app.add_option("--count", count)->capture_default_str();
  if (!client::parse_options(app, argc, argv)) return 0;
  const client::Format& format = *formats.at(kind);
  client::write_output(format.header() + ',' + std::string(name_of(format.answer)) + ",comment\n");
  client::write_output(format.check ? rows_of(*format.check, seed, count)
                                    : transactions(seed, count));
  return 0;
}

}  // namespace
}  // namespace k1b::vectors

int main(int argc, char** argv) {
  return k1b::client::run_program("k1batch-generate",
                                  [&] { return k1b::vectors::run(argc, argv); });
}
