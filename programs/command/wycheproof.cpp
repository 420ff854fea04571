// Wycheproof's ECDSA files. Their schema sets the rules.
#include <fmt/format.h>
#include <openssl/sha.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "programs/command/source.h"

namespace k1b::cli {
namespace {

using nlohmann::json;

constexpr size_t kSizeLimit = 16 << 20;

client::Bytes hex_of(const json& object, const char* name, const std::string& place) {
  const auto text = object.at(name).get<std::string>();
  client::Bytes bytes;
  if (!client::from_hex(text, bytes)) {
    throw FileError(fmt::format("{}: \"{}\" is not hex: {}", place, name, cli::quoted(text)));
  }
  return bytes;
}

void expect(const json& object, const char* name, const std::string& wanted) {
  const auto found = object.at(name).get<std::string>();
  if (found != wanted)
    throw FileError(fmt::format("the {} is {}, not {}", name, cli::quoted(found), wanted));
}

Rows read_tests(const json& file) {
  const auto schema = file.at("schema").get<std::string>();
  const bool bitcoin = schema.starts_with("ecdsa_bitcoin_verify_schema");
  const bool compact = schema.starts_with("ecdsa_p1363_verify_schema");
  if (!bitcoin && !compact && !schema.starts_with("ecdsa_verify_schema")) {
    throw FileError(
        fmt::format("the schema {} is not one of Wycheproof's for ECDSA", cli::quoted(schema)));
  }
  Rows all = {Check::kEcdsa, bitcoin ? K1B_HIGH_S_REJECT : K1B_HIGH_S_ACCEPT, "test"};
  for (const json& group : file.at("testGroups")) {
    expect(group.at("publicKey"), "curve", "secp256k1");
    expect(group, "sha", "SHA-256");
    const client::Bytes key = hex_of(group.at("publicKey"), "uncompressed", "a test group");
    for (const json& test : group.at("tests")) {
      Origin& origin = all.origins.emplace_back(Origin{test.at("tcId").get<size_t>()});
      const std::string place = fmt::format("test {}", origin.number);
      const auto result = test.at("result").get<std::string>();
      if (result == "valid" || result == "invalid") {
        origin.answer.emplace(result == "valid" ? "1" : "0");
      } else if (result != "acceptable") {
        throw FileError(fmt::format("{}: the result {} is unknown", place, cli::quoted(result)));
      }
      client::Row& row = all.rows.emplace_back();
      const client::Bytes message = hex_of(test, "msg", place);
      SHA256(message.data(), message.size(), row.digest.data());
      set_key(row, key);
      set_signature(row, hex_of(test, "sig", place), compact ? Encoding::kCompact : Encoding::kDer);
    }
  }
  return all;
}

class Wycheproof final : public Source {
 public:
  explicit Wycheproof(Rows rows) : rows_(std::move(rows)) {}
  Rows read() override { return std::exchange(rows_, {}); }

 private:
  Rows rows_;
};

}  // namespace

std::unique_ptr<Source> open_wycheproof(Lines& lines) {
  try {
    return std::make_unique<Wycheproof>(read_tests(json::parse(lines.rest(kSizeLimit))));
  } catch (const json::exception& error) {
    // Its text has the line and column of a syntax error, or the name of a missing field.
    const std::string_view text = error.what();
    throw FileError(
        fmt::format("not a Wycheproof ECDSA file: {}", text.substr(text.find(' ') + 1, 200)));
  }
}

}  // namespace k1b::cli
