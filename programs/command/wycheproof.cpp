// Wycheproof's ECDSA files. Their schema sets the rules.
#include <fmt/format.h>
#include <openssl/sha.h>

#include "programs/command/json.h"
#include "programs/command/source.h"
#include "programs/shared/program.h"

namespace k1b::cli {
namespace {

using nlohmann::json;

constexpr size_t kSizeLimit = 16 << 20;

Bytes hex_of(const json& object, const char* name, const std::string& place) {
  const auto text = object.at(name).get<std::string>();
  Bytes bytes;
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

// A loop over null or an object would find nothing wrong.
const json& list_of(const json& object, const char* name) {
  if (!object.at(name).is_array()) throw FileError(fmt::format("\"{}\" is not a list", name));
  return object.at(name);
}

Rules rules_of(const std::string& schema) {
  if (schema.starts_with("ecdsa_verify_schema")) return {Encoding::kDer, K1B_HIGH_S_ACCEPT};
  if (schema.starts_with("ecdsa_bitcoin_verify_schema")) return {Encoding::kDer, K1B_HIGH_S_REJECT};
  if (schema.starts_with("ecdsa_p1363_verify_schema"))
    return {Encoding::kCompact, K1B_HIGH_S_ACCEPT};
  throw FileError(
      fmt::format("the schema {} is not one of Wycheproof's for ECDSA", cli::quoted(schema)));
}

Expectation expectation_of(const std::string& result, const std::string& place) {
  if (result == "valid") return Expectation::kValid;
  if (result == "invalid") return Expectation::kInvalid;
  if (result == "acceptable") return Expectation::kEither;
  throw FileError(fmt::format("{}: the result {} is unknown", place, cli::quoted(result)));
}

Sheet read_tests(const json& file) {
  Sheet sheet(client::format_of(Check::kEcdsa), rules_of(file.at("schema")), "test", 0);
  for (const json& group : list_of(file, "testGroups")) {
    // Files from before version 1 have "key".
    const json& public_key = group.at(group.contains("key") ? "key" : "publicKey");
    expect(public_key, "curve", "secp256k1");
    expect(group, "sha", "SHA-256");
    const Bytes key = hex_of(public_key, "uncompressed", "a test group");
    for (const json& test : list_of(group, "tests")) {
      const auto number = test.at("tcId").get<size_t>();
      const std::string place = fmt::format("test {}", number);
      const Bytes message = hex_of(test, "msg", place);
      std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
      SHA256(message.data(), message.size(), digest.data());
      sheet.start_row(number, expectation_of(test.at("result"), place));
      sheet.put(Column::kPubkey, key);
      sheet.put(Column::kDigest, digest);
      sheet.put(Column::kSignature, hex_of(test, "sig", place));
    }
  }
  return sheet;
}

// The whole file is one block.
class Wycheproof final : public Source {
 public:
  explicit Wycheproof(Input& input) : input_(input) {}

  void read(std::string& text) override {
    if (input_.take_rest(kSizeLimit, text)) return;
    throw FileError(
        fmt::format("the file is larger than the limit of {} MiB for JSON", kSizeLimit >> 20));
  }

  ParsedBlock parse(std::string_view text) const override {
    try {
      return {read_tests(parse_json(text)), 0};
    } catch (const json::exception& error) {
      // Its text has the line and column of a syntax error, or the name of a missing field.
      const std::string_view cause = error.what();
      throw FileError(fmt::format("not a Wycheproof ECDSA file: {}. {}",
                                  client::printable(cause.substr(cause.find(' ') + 1, 200)),
                                  kFormatsThatAreRead));
    }
  }

  bool sets_its_own_rules() const override { return true; }

 private:
  Input& input_;
};

}  // namespace

std::unique_ptr<Source> open_wycheproof(Input& input) {
  return std::make_unique<Wycheproof>(input);
}

}  // namespace k1b::cli
