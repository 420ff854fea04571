// The project's vectors, and the published and chain files in the folder that K1BATCH_VECTORS
// names.
#include <openssl/sha.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "programs/command/source.h"
#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

using nlohmann::json;
using std::filesystem::path;

class Files : public BackendTest {
 protected:
  // Every row has the file's answer, which for the four checks is also libsecp256k1's.
  static void expect_file(const path& name, size_t count,
                          cli::Encoding encoding = cli::Encoding::kDer) {
    SCOPED_TRACE(name);
    std::ifstream file(name);
    cli::Input input(file);
    const auto source = cli::open_source(input, {{encoding}, true});
    const Context on_cpu(k1batch::config_for(K1B_BACKEND_REFERENCE));
    const bool only_a_sample = is_stand_in(context());
    size_t found = 0;
    for (std::string text; source->read(text), !text.empty();) {
      cli::Sheet sheet = source->parse(text).sheet;
      found += sheet.size();
      sheet.judge(only_a_sample && count > 800 ? on_cpu : context());
      for (size_t i = 0; i < sheet.size(); ++i) ASSERT_TRUE(sheet.agrees(i)) << sheet.origin(i);
      if (!sheet.format().check) continue;
      std::vector<Row> rows;
      for (size_t i = 0; i < sheet.size(); i += only_a_sample ? 1 + count / 800 : 1) {
        rows.push_back(sheet.row(i));
      }
      expect_libsecp256k1s_answers(*sheet.format().check, rows, sheet.high_s());
    }
    EXPECT_EQ(found, count);
  }
};
K1B_ON_EACH_ENGINE(Files);

TEST_P(Files, TheProjectsOwn) {
  for (const client::Format& format : client::formats()) {
    expect_file(path("vectors") / format.name += ".csv", 160);
  }
}

class OutsideFiles : public Files {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("K1BATCH_VECTORS");
    if (folder == nullptr || *folder == 0) GTEST_SKIP() << "K1BATCH_VECTORS is not set";
    folder_ = folder;
    Files::SetUp();
  }

  json read_json(const char* name) const { return json::parse(std::ifstream(folder_ / name)); }

  static Bytes bytes(const json& text) {
    Bytes decoded;
    EXPECT_TRUE(client::from_hex(text.get<std::string>(), decoded));
    return decoded;
  }

  static void put(const json& text, std::span<uint8_t> destination) {
    const Bytes decoded = bytes(text);
    std::copy_n(decoded.begin(), std::min(decoded.size(), destination.size()), destination.begin());
  }

  path folder_;
};
K1B_ON_EACH_ENGINE(OutsideFiles);

TEST_P(OutsideFiles, Chains) {
  expect_file(folder_ / "bitcoin/block413567_ecdsa.csv", 6639, cli::Encoding::kDerLax);
  expect_file(folder_ / "bitcoin/block866342_ecdsa.csv", 5701, cli::Encoding::kDerLax);
  expect_file(folder_ / "bitcoin/oddities_ecdsa.csv", 510, cli::Encoding::kDerLax);
  expect_file(folder_ / "bitcoin/block866342_schnorr.csv", 2375);
  expect_file(folder_ / "bitcoin/block866342_tweak.csv", 150);
  expect_file(folder_ / "ethereum/mainnet_recover.csv", 24342);
  expect_file(folder_ / "ethereum/mainnet_transactions.csv", 3808);
  expect_file(folder_ / "ethereum/transaction_tests.csv", 119);
}

TEST_P(OutsideFiles, WycheproofAndBip340) {
  expect_file(folder_ / "wycheproof/ecdsa_secp256k1_sha256_test.json", 476);
  expect_file(folder_ / "wycheproof/ecdsa_secp256k1_sha256_p1363_test.json", 252);
  expect_file(folder_ / "wycheproof/ecdsa_secp256k1_sha256_bitcoin_test.json", 463);
  expect_file(folder_ / "bip340/test-vectors.csv", 19);
}

TEST_P(OutsideFiles, WycheproofUnderBitcoinsOldRules) {
  for (const auto& [name, count] : {std::pair{"wycheproof/ecdsa_secp256k1_sha256_test.json", 35},
                                    {"wycheproof/ecdsa_secp256k1_sha256_bitcoin_test.json", 37}}) {
    std::vector<Row> rows;
    int valid_before = 0;
    const json groups = read_json(name).at("testGroups");
    for (const json& group : groups) {
      for (const json& test : group.at("tests")) {
        Row& row = rows.emplace_back(Row{.key_size = 65});
        const Bytes message = bytes(test.at("msg"));
        const Bytes der = bytes(test.at("sig"));
        put(group.at("publicKey").at("uncompressed"), row.key);
        SHA256(message.data(), message.size(), row.digest.data());
        k1b_signature_from_der_lax(der.data(), der.size(), row.signature.data());
        valid_before += test.at("result") == "valid" ? 1 : 0;
      }
    }
    const std::vector<Answer> answers = answers_to(context(), Check::kEcdsa, rows);
    EXPECT_EQ(std::count(answers.begin(), answers.end(), Answer{.valid = 1}), valid_before + count);
    expect_libsecp256k1s_answers(Check::kEcdsa, rows);
  }
}

TEST_P(OutsideFiles, Bip341) {
  const json file = read_json("bip341/wallet-test-vectors.json");
  // A control block gives the parity. Without one, exactly one of the two must pass.
  for (const json& output : file.at("scriptPubKey")) {
    std::vector<Row> rows(2);
    put(output.at("given").at("internalPubkey"), rows[0].key);
    put(output.at("intermediary").at("tweak"), rows[0].tweak);
    put(output.at("intermediary").at("tweakedPubkey"), rows[0].output_key);
    rows[1] = rows[0];
    rows[1].parity = 1;
    const std::vector<Answer> answers = answers_to(context(), Check::kTweak, rows);
    EXPECT_EQ(answers[0].valid + answers[1].valid, 1);
    for (const json& block :
         output.at("expected").value("scriptPathControlBlocks", json::array())) {
      EXPECT_EQ(answers[bytes(block).at(0) & 1].valid, 1);
    }
  }
  const json& spending = file.at("keyPathSpending").at(0);
  std::vector<Row> rows;
  for (const json& input : spending.at("inputSpending")) {
    const json& spent =
        spending.at("given").at("utxosSpent").at(input.at("given").at("txinIndex").get<size_t>());
    Row& row = rows.emplace_back(Row{.message = bytes(input.at("intermediary").at("sigHash"))});
    put(spent.at("scriptPubKey").get<std::string>().substr(4), row.key);
    put(input.at("expected").at("witness").at(0), row.signature);
  }
  expect_answers(Check::kSchnorr, rows, std::vector<Answer>(7, {.valid = 1}));
}

TEST_P(OutsideFiles, GoEthereumsEcrecover) {
  const json tests = read_json("go-ethereum/ecRecover.json");
  ASSERT_EQ(tests.size(), 5U);
  for (const json& test : tests) {
    const auto input = test.at("Input").get<std::string>();
    const std::string v = input.substr(64, 64);
    Row row;
    put(input.substr(0, 64), row.digest);
    put(input.substr(128), row.signature);
    // The whole word must be 27 or 28. Anything else maps to an id that is invalid.
    row.recovery_id = v == std::string(62, '0') + "1b"   ? 0
                      : v == std::string(62, '0') + "1c" ? 1
                                                         : 4;
    const Answer answer = answers_to(context(), Check::kRecover, {&row, 1}).at(0);
    EXPECT_EQ(answer.valid != 0 ? std::string(24, '0') + client::to_hex(answer.address) : "",
              test.at("Expected").get<std::string>());
  }
}

}  // namespace
}  // namespace k1b::test
