// The C entry points of k1batch_bitcoin.h. None of them can make a guess hold by failing.
#include "lib/api/entry.h"
#include "lib/bitcoin/block.h"

namespace {

using k1b::enter;
using k1b::require_all;
using k1b::bitcoin::Claim;
using State = k1b_guess::State;

// A forked child leaves its parent's blocks alone, since their locks may be held for good.
bool is_usable(const k1b_block* block) { return block != nullptr && !block->is_inherited(); }

// Returns add(claim) for an open guess. Anything else fails the guess, and gives 0.
template <class Add>
int report(k1b_guess* guess, Add add) {
  if (guess == nullptr) return 0;
  bool answer = false;
  const auto work = [&] {
    k1b::require(is_usable(&guess->block), K1B_ERROR_FORKED);
    answer = add(guess->block.claim_of(*guess));
  };
  if (guess->state != State::kOpen || enter(work) != K1B_OK) guess->state = State::kFailed;
  return answer ? 1 : 0;
}

std::span<const uint8_t> span_of(k1b_bytes bytes) {
  if (bytes.size > 0) require_all({bytes.data});
  return {bytes.data, bytes.size};
}

}  // namespace

k1b_status k1b_taproot_check_one(const uint8_t* internal_key32, const uint8_t* merkle_root32,
                                 const uint8_t* output_key32, uint8_t parity, uint8_t* valid) {
  if (internal_key32 == nullptr || merkle_root32 == nullptr) return K1B_ERROR_NULL_POINTER;
  const auto tweak = k1b::bitcoin::tweak_of(internal_key32, merkle_root32);
  return k1b_tweak_check_one(internal_key32, tweak.data(), output_key32, parity, valid);
}

k1b_status k1b_block_create(k1b_context* context, size_t max_rows, k1b_block** block) {
  if (block == nullptr) return K1B_ERROR_NULL_POINTER;
  *block = nullptr;
  return enter([&] { *block = new k1b_block(k1b::deref(context), max_rows); });
}

void k1b_block_destroy(k1b_block* block) {
  if (is_usable(block)) delete block;
}

k1b_guess* k1b_guess_open(k1b_block* block, size_t hashed_size) {
  k1b_guess* guess = nullptr;
  if (is_usable(block)) enter([&] { guess = block->open(hashed_size); });
  return guess;
}

int k1b_guess_ecdsa(k1b_guess* guess, const uint8_t* digest32, k1b_bytes der, k1b_bytes key) {
  return report(guess, [&](Claim& claim) {
    require_all({digest32});
    k1b::bitcoin::Signature signature;
    k1b_signature_from_der_lax(der.data, der.size, signature.data());
    guess->block.watch(digest32, signature);
    return claim.add_ecdsa(digest32, signature, span_of(key));
  });
}

int k1b_guess_schnorr(k1b_guess* guess, const uint8_t* digest32, const uint8_t* signature64,
                      const uint8_t* key32) {
  return report(guess, [&](Claim& claim) {
    require_all({digest32, signature64, key32});
    claim.add_schnorr(digest32, signature64, key32);
    return true;
  });
}

int k1b_guess_taproot(k1b_guess* guess, const uint8_t* internal_key32, const uint8_t* merkle_root32,
                      const uint8_t* output_key32, int parity) {
  return report(guess, [&](Claim& claim) {
    require_all({internal_key32, merkle_root32, output_key32});
    k1b::require(parity == 0 || parity == 1, K1B_ERROR_INTERNAL);
    claim.add_taproot(internal_key32, merkle_root32, output_key32, parity == 1);
    return true;
  });
}

int k1b_guess_cached(k1b_guess* guess) {
  return report(guess, [](Claim& claim) { return claim.passes_over_a_yes(); });
}

void k1b_guess_multisig_begin(k1b_guess* guess, size_t signatures, size_t keys) {
  report(guess, [&](Claim& claim) {
    claim.begin_multisig(signatures, keys);
    return true;
  });
}

void k1b_guess_multisig_end(k1b_guess* guess) {
  report(guess, [](Claim& claim) {
    claim.end_multisig();
    return true;
  });
}

int k1b_guess_close(k1b_guess* guess, int script_passed) {
  if (guess == nullptr) return 0;
  bool may_hold = false;
  if (is_usable(&guess->block))
    enter([&] { may_hold = guess->block.close(*guess, script_passed != 0); });
  if (!may_hold) guess->state = State::kFailed;
  return may_hold ? 1 : 0;
}

void k1b_block_settle(k1b_block* block, k1b_block_counts* counts) {
  k1b_block_counts found = {};
  if (is_usable(block)) enter([&] { found = block->settle(); });
  if (counts != nullptr) *counts = found;
}

int k1b_guess_held(const k1b_guess* guess) {
  return guess != nullptr && guess->block.is_settled() && guess->state == State::kHeld ? 1 : 0;
}
