// A script of ECDSA checks and multisigs, whose path depends on their answers. Any bytes are one.
#pragma once

#include "k1batch_bitcoin.hpp"
#include "programs/generator/ordinary.h"

namespace k1b::test {

class SmallScript {
 public:
  explicit SmallScript(std::span<const uint8_t> code) : code_(code) {}

  // Gives the answer of each operation that ran.
  std::vector<bool> run(const k1batch::Checker& checker = {}) const {
    std::vector<bool> answers;
    std::span<const uint8_t> rest = code_;
    const auto next = [&]() -> uint8_t {
      return rest.empty() ? 0 : std::exchange(rest, rest.subspan(1)).front();
    };
    while (!rest.empty()) {
      const uint8_t operation = next();
      const bool is_multisig = operation % 2 == 1;
      std::vector<uint8_t> keys(is_multisig ? next() % 21U : 1);
      std::vector<uint8_t> signatures(is_multisig ? next() % (keys.size() + 1) : 1);
      std::generate(keys.begin(), keys.end(), next);
      std::generate(signatures.begin(), signatures.end(), next);
      const auto loop =
          (is_multisig ? checker : k1batch::Checker()).multisig(signatures.size(), keys.size());
      size_t matched = 0;
      for (size_t key = 0;
           matched < signatures.size() && signatures.size() - matched <= keys.size() - key; ++key)
        matched += check(checker, signatures[matched], keys[key]) ? 1U : 0U;
      answers.push_back(matched == signatures.size());
      if (!answers.back() && operation % 4 >= 2) next();  // A branch.
    }
    return answers;
  }

  // The low bits of a signature or a key say whose it is. These are their flags.
  static constexpr uint8_t kCached = 0x40;   // If it is good.
  static constexpr uint8_t kRefused = 0x80;  // The interpreter refuses it by itself.
  static constexpr size_t kSigners = 4;

 private:
  struct Signer {
    client::Row row;
    client::Bytes der;
  };

  static bool check(const k1batch::Checker& checker, uint8_t signature, uint8_t key) {
    static const std::array<Signer, kSigners> signers = [] {
      vectors::Random random(1);
      std::array<Signer, kSigners> all;
      for (Signer& each : all) {
        each.row = vectors::signed_row(Check::kEcdsa, random, random.pick({33U, 65U}));
        each.der = vectors::to_der(each.row.signature);
      }
      return all;
    }();
    if (((signature | key) & kRefused) != 0) return false;
    const bool is_good = signature % kSigners == key % kSigners;
    if (is_good && (signature & kCached) != 0 && checker.takes_cached()) return true;
    const Signer& by = signers.at(signature % kSigners);
    const client::Row& of = signers.at(key % kSigners).row;
    return checker.ecdsa(by.row.digest, by.der, std::span(of.key).first(of.key_size))
        .value_or(is_good);
  }

  std::span<const uint8_t> code_;
};

// Whether the script's guess holds, in a block of its own. It also gives the answers on that guess.
inline bool holds_alone(const k1batch::Context& context, const SmallScript& script,
                        std::vector<bool>& answers) {
  k1batch::Block<int> block(context);
  int input = 0;
  const auto run = [&](k1batch::Guess guess) {
    answers = script.run(k1batch::Checker(guess));
    return true;
  };
  return block.defer(input, 0, run) && block.settle().empty();
}

}  // namespace k1b::test
