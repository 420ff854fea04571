// The glue between k1batch and a Bitcoin node's scripts, in C++20. docs/bitcoin.md is the guide.
//
// Nothing here can reject an input: one that it does not pass is left to the node's own code. And
// an input is deferred only by a DeferringControl, whose Complete() cannot pass it unjudged.
#pragma once

#include <optional>
#include <utility>

#include "k1batch.hpp"

namespace k1batch {

// Answers an input's signature checks. Where it has no answer, the node's own code must give one.
class Checker {
 public:
  // It has no answers.
  Checker() = default;

  // Its answers are true, and come from the one-row calls.
  static Checker one_by_one() {
    Checker checker;
    checker.is_one_by_one_ = true;
    return checker;
  }

  explicit Checker(Guess guess) : guess_(guess) {}

  // Then its answers must reach no cache.
  bool guesses() const { return static_cast<bool>(guess_); }

  // The arguments are those of k1b_guess_ecdsa and its like.
  [[nodiscard]] std::optional<bool> ecdsa(Field<32> digest, ByteSpan der, ByteSpan key) const {
    if (guess_) return guess_.ecdsa(digest, der, key);
    if (!is_one_by_one_) return {};
    return answer(k1b_ecdsa_verify_one, digest.data(), signature_from_der_lax(der).data(),
                  key.data(), key.size(), K1B_HIGH_S_ACCEPT);
  }
  [[nodiscard]] std::optional<bool> schnorr(Field<32> digest, Field<64> signature,
                                            Field<32> key) const {
    if (guess_) return guess_.schnorr(digest, signature, key);
    return answer(k1b_schnorr_verify_one, digest.data(), size_t{32}, signature.data(), key.data());
  }
  [[nodiscard]] std::optional<bool> taproot(Field<32> internal_key, Field<32> merkle_root,
                                            Field<32> output_key, bool parity) const {
    if (guess_) return guess_.taproot(internal_key, merkle_root, output_key, parity);
    return answer(k1b_taproot_check_one, internal_key.data(), merkle_root.data(), output_key.data(),
                  static_cast<uint8_t>(parity));
  }

  // Keep the result until the loop of OP_CHECKMULTISIG has ended.
  [[nodiscard]] auto multisig(size_t signatures, size_t keys) const {
    return guess_.multisig(signatures, keys);
  }

  // For an ECDSA check that the signature cache has: whether the interpreter may go on with a yes.
  [[nodiscard]] bool takes_cached() const { return !guess_ || guess_.cached(); }

 private:
  std::optional<bool> answer(auto function, auto... arguments) const {
    uint8_t valid = 0;
    if (!is_one_by_one_ || function(arguments..., &valid) != K1B_OK) return {};
    return valid == 1;
  }

  Guess guess_;
  bool is_one_by_one_ = false;
};

// A context with the defaults, or null if none can be opened. The first call opens it, so make none
// before a fork(). It lasts until the process ends.
inline const Context* process_context() {
  static const Context* const context = []() -> const Context* {
    try {
      return new Context();
    } catch (const std::exception&) {
      return nullptr;
    }
  }();
  return context;
}

// What an input knows of its block. An Input has one as its public member `deferral`.
template <class Input>
class Deferral {
 public:
  // Calls script(checker) at most once. If this returns false, the node must check the input with
  // its own code. If true, the input either is valid or has been moved into its block: return at
  // once. `script_size` is that of the scriptSig and the scriptPubKey together.
  template <class Script>
  [[nodiscard]] bool passes(Input& input, bool has_witness, size_t script_size, Script script) {
    if (!is_in_block_) return script(Checker::one_by_one());
    Block<Input>* block =
        std::exchange(block_, nullptr);  // So that a second run is the node's own.
    return block != nullptr && script_size <= K1B_MAX_GUESSED_SCRIPT &&
           block->defer(input, has_witness ? 0 : hashed_size_,
                        [&](Guess guess) { return script(Checker(guess)); });
  }

 private:
  template <class, class>
  friend class DeferringControl;

  bool is_in_block_ = false;
  Block<Input>* block_ = nullptr;
  size_t hashed_size_ = 0;
};

// Takes the place of the node's control of its queue of script checks, for one block. That Control
// has Add(std::vector<Input>&&), and a Complete() that waits and gives the first error, if any.
template <class Input, class Control>
class DeferringControl {
 public:
  // With a null context it defers nothing. The other arguments are the Control's.
  template <class... Arguments>
  explicit DeferringControl(const Context* context, Arguments&&... arguments)
      : control_(std::forward<Arguments>(arguments)...) {
    if (context != nullptr) block_.emplace(*context);
  }

  // One transaction's inputs. `hashed_size` is its size without its input scripts.
  void Add(std::vector<Input>&& inputs, size_t hashed_size) {
    if (!block_) return control_.Add(std::move(inputs));
    for (Input& input : inputs) {
      input.deferral.is_in_block_ = true;
      input.deferral.block_ = &*block_;
      input.deferral.hashed_size_ = hashed_size;
      chunk_.push_back(std::move(input));
    }
    if (chunk_.size() >= kChunk) control_.Add(std::exchange(chunk_, {}));
  }

  // Gives no error only if each input has held, or has passed the node's own code.
  [[nodiscard]] auto Complete() {
    control_.Add(std::exchange(chunk_, {}));
    auto error = control_.Complete();
    if (error || !block_) return error;
    control_.Add(block_->settle());
    return control_.Complete();
  }

  // Once it is complete.
  k1b_block_counts counts() const { return block_ ? block_->counts() : k1b_block_counts{}; }

 private:
  // Quick workers fall asleep between transactions, and waking them would take most of the gain.
  static constexpr size_t kChunk = 512;

  std::optional<Block<Input>> block_;  // It outlasts the Control, whose workers use it.
  std::vector<Input> chunk_;
  Control control_;
};

}  // namespace k1batch
