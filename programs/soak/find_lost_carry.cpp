// Searches on a GPU for kLosesACarry (programs/generator/constructed.h): a 36-bit multiplier of G
// for which the hasty ladder loses a carry.
#include <algorithm>
#include <iostream>

#include "programs/generator/random.h"
#include "programs/shared/calls.h"

namespace {

using Signature = std::array<uint8_t, 64>;

// ECDSA rows with key G and any digest, where r/s is the multiplier. With s = 2^130, r is above
// p - n, so that no row takes a detour for its second x.
class Search {
 public:
  Search() { k1b::vectors::g().x.to_bytes(std::span(key_).last(32)); }

  static Signature signature_for(uint64_t multiplier) {
    Signature signature{};
    signature[32 + 15] = 4;
    for (size_t i = 0; i < 8; ++i)
      signature[15 - i] = static_cast<uint8_t>(multiplier << 2 >> 8 * i);
    return signature;
  }

  bool has_detour(std::span<const Signature> signatures) const {
    const uint64_t before = context_.info().detour_rows;
    const uint32_t key_size = 33;
    std::vector<uint8_t> valid(signatures.size());
    k1batch::throw_on_error(k1b_ecdsa_verify(context_.get(), signatures.size(), {&key_[1], 0},
                                             {signatures.data(), 64}, {key_.data(), 0},
                                             {&key_size, 0}, K1B_HIGH_S_ACCEPT, valid.data()));
    return context_.info().detour_rows != before;
  }

 private:
  k1batch::Context context_{k1batch::config_for(K1B_BACKEND_CUDA)};
  std::array<uint8_t, 33> key_ = {2};
};

}  // namespace

int main() try {
  const Search search;
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): it should repeat.
  std::vector<uint64_t> multipliers(1 << 20);
  std::vector<Signature> signatures(multipliers.size());
  for (int round = 0; round < 1000; ++round) {
    for (uint64_t& multiplier : multipliers) multiplier = random() >> 28 | uint64_t{1} << 34;
    std::transform(multipliers.begin(), multipliers.end(), signatures.begin(),
                   Search::signature_for);
    std::span<const Signature> suspects = signatures;
    if (!search.has_detour(suspects)) continue;
    while (suspects.size() > 1) {
      const size_t half = suspects.size() / 2;
      suspects =
          search.has_detour(suspects.first(half)) ? suspects.first(half) : suspects.last(half);
    }
    std::cout << std::hex << std::showbase
              << multipliers[static_cast<size_t>(suspects.data() - signatures.data())] << '\n';
    return 0;
  }
  std::cerr << "none found\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
