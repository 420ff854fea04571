// k1batch for C++20: owners and spans over k1batch.h and k1batch_bitcoin.h, which state the
// contract. A status other than K1B_OK is thrown as an Error. It is never a verdict.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <mutex>
#include <ranges>
#include <span>
#include <stdexcept>
#include <vector>

#include "k1batch.h"
#include "k1batch_bitcoin.h"

namespace k1batch {

class Error : public std::runtime_error {
 public:
  explicit Error(k1b_status status)
      : std::runtime_error(k1b_status_string(status)), status_(status) {}
  k1b_status status() const { return status_; }

 private:
  k1b_status status_;
};

inline void throw_on_error(k1b_status status) {
  if (status != K1B_OK) throw Error(status);
}

// The defaults, with this backend.
inline k1b_config config_for(k1b_backend backend = K1B_BACKEND_AUTO) {
  k1b_config config;
  k1b_config_init(&config, sizeof config);
  config.backend = backend;
  return config;
}

// ---- Views of the caller's memory ----

using ByteSpan = std::span<const uint8_t>;
using Key65 = std::array<uint8_t, 65>;
using Address = std::array<uint8_t, 20>;
using Hash = std::array<uint8_t, 32>;

// So many bytes, from anything that has data() and size(). With any other number its data is null.
// The C call then fails its batch or its guess, before std::length_error is thrown.
template <size_t Size>
class Field {
 public:
  template <class Bytes>
  Field(const Bytes& bytes)  // NOLINT(google-explicit-constructor)
      : data_(std::size(bytes) == Size ? std::data(bytes) : nullptr) {}

  const uint8_t* data() const { return data_; }
  static constexpr size_t size() { return Size; }

  void expect_size() const {
    if (data_ == nullptr) throw std::length_error("k1batch: a field has the wrong size");
  }

 private:
  const uint8_t* data_;
};

// The same, but it throws at once.
template <size_t Size>
class Fixed : public Field<Size> {
 public:
  template <class Bytes>
  Fixed(const Bytes& bytes) : Field<Size>(bytes) {  // NOLINT(google-explicit-constructor)
    this->expect_size();
  }
};

// A temporary that owns what is in it. A view of that would outlive it, so asking for one does not
// compile: give it a name first.
template <class Range>
concept Expiring = std::ranges::range<Range> && !std::ranges::borrowed_range<Range> &&
                   !(std::ranges::view<Range> && std::copy_constructible<Range>);

// The C calls' view of some bytes.
inline k1b_bytes bytes_of(ByteSpan bytes) { return {bytes.data(), bytes.size()}; }
void bytes_of(Expiring auto&& bytes) = delete;

// The same for each item of a range, such as a std::vector<std::vector<uint8_t>>.
template <std::ranges::sized_range Items>
requires(!Expiring<Items> && !Expiring<std::ranges::range_reference_t<Items>>)
    std::vector<k1b_bytes> bytes_of_each(Items&& items) {
  std::vector<k1b_bytes> views;
  views.reserve(std::ranges::size(items));
  for (const auto& item : items) views.push_back(bytes_of(item));
  return views;
}

// One item of Width bytes for each row.
template <size_t Width>
class Column {
 public:
  // Items that lie side by side, such as a std::vector<std::array<uint8_t, 32>>.
  template <std::ranges::contiguous_range Items>
  requires(sizeof(std::ranges::range_value_t<Items>) == Width &&
           std::is_trivially_copyable_v<std::ranges::range_value_t<Items>>)
      Column(const Items& items)  // NOLINT(google-explicit-constructor)
      : Column({std::data(items), Width}, std::size(items)) {}

  // A member of each of some structs.
  template <std::ranges::contiguous_range Rows, class Item, class Row>
  requires(sizeof(Item) == Width && std::is_trivially_copyable_v<Item>)
      Column(const Rows& rows, Item Row::*member)
      : Column({std::empty(rows) ? nullptr : &(std::data(rows)->*member), sizeof *std::data(rows)},
               std::size(rows)) {}

  // Any other layout.
  Column(k1b_in view, size_t count) : view_(view), count_(count) {}

  // Throws std::length_error unless it has so many rows.
  k1b_in of(size_t count) const {
    if (count != count_) throw std::length_error("k1batch: the columns differ in length");
    return view_;
  }

 private:
  k1b_in view_;
  size_t count_;
};

namespace detail {

auto plain(auto argument) { return argument; }
template <size_t Size>
const uint8_t* plain(Field<Size> field) {
  return field.data();
}

void expect_size(auto /*argument*/) {}
template <size_t Size>
void expect_size(Field<Size> field) {
  field.expect_size();
}

// Makes a C call whose arguments include Fields, and then throws if one had the wrong size.
auto call(auto function, auto... arguments) {
  const auto result = function(plain(arguments)...);
  (expect_size(arguments), ...);
  return result;
}

}  // namespace detail

// ---- One row. These need no context. ----

namespace detail {

bool verdict_of(auto function, auto... arguments) {
  uint8_t valid = 0;
  throw_on_error(call(function, arguments..., &valid));
  return valid == 1;
}

}  // namespace detail

[[nodiscard]] inline bool ecdsa_verify_one(Field<32> digest, Field<64> signature, ByteSpan key,
                                           k1b_high_s high_s) {
  return detail::verdict_of(k1b_ecdsa_verify_one, digest, signature, key.data(), key.size(),
                            high_s);
}

// The key and the address are written only if they are given. For an invalid row they are zeros.
[[nodiscard]] inline bool ecdsa_recover_one(Field<32> digest, Field<64> signature,
                                            uint8_t recovery_id, k1b_high_s high_s, Key65* key,
                                            Address* address = nullptr) {
  return detail::verdict_of(k1b_ecdsa_recover_one, digest, signature, recovery_id, high_s,
                            key == nullptr ? nullptr : key->data(),
                            address == nullptr ? nullptr : address->data());
}

[[nodiscard]] inline bool schnorr_verify_one(ByteSpan message, Field<64> signature, Field<32> key) {
  return detail::verdict_of(k1b_schnorr_verify_one, message.data(), message.size(), signature, key);
}

[[nodiscard]] inline bool tweak_check_one(Field<32> internal_key, Field<32> tweak,
                                          Field<32> output_key, uint8_t parity) {
  return detail::verdict_of(k1b_tweak_check_one, internal_key, tweak, output_key, parity);
}

inline k1b_one_info one_info() {
  k1b_one_info info;
  throw_on_error(k1b_get_one_info(&info, sizeof info));
  return info;
}

// ---- Contexts and batches ----

// Any threads may use it at once. Each call has as many rows as `valid` has bytes.
class Context {
 public:
  explicit Context(const k1b_config& config = config_for()) {
    k1b_context* opened = nullptr;
    throw_on_error(k1b_open(&config, &opened));
    context_.reset(opened);
  }

  k1b_context* get() const { return context_.get(); }
  void self_test() const { throw_on_error(k1b_self_test(get())); }

  k1b_info info() const {
    k1b_info info;
    throw_on_error(k1b_get_info(get(), &info, sizeof info));
    return info;
  }

  // With compressed keys.
  void ecdsa_verify(Column<32> digests, Column<64> signatures, Column<33> keys, k1b_high_s high_s,
                    std::span<uint8_t> valid) const {
    constexpr uint32_t kKeySize = 33;
    const size_t count = valid.size();
    throw_on_error(k1b_ecdsa_verify(get(), count, digests.of(count), signatures.of(count),
                                    keys.of(count), {&kKeySize, 0}, high_s, valid.data()));
  }

  // With keys of any form, each at the start of its 65 bytes, and their sizes as uint32_t.
  void ecdsa_verify(Column<32> digests, Column<64> signatures, Column<65> keys, Column<4> key_sizes,
                    k1b_high_s high_s, std::span<uint8_t> valid) const {
    const size_t count = valid.size();
    throw_on_error(k1b_ecdsa_verify(get(), count, digests.of(count), signatures.of(count),
                                    keys.of(count), key_sizes.of(count), high_s, valid.data()));
  }

  // Results that are not wanted may be left empty.
  void ecdsa_recover(Column<32> digests, Column<64> signatures, Column<1> recovery_ids,
                     k1b_high_s high_s, std::span<Key65> keys, std::span<Address> addresses,
                     std::span<uint8_t> valid) const {
    const size_t count = valid.size();
    throw_on_error(k1b_ecdsa_recover(get(), count, digests.of(count), signatures.of(count),
                                     recovery_ids.of(count), high_s, wanted(keys, count),
                                     wanted(addresses, count), valid.data()));
  }

  void schnorr_verify(Column<32> messages, Column<64> signatures, Column<32> keys,
                      std::span<uint8_t> valid) const {
    schnorr_verify(messages.of(valid.size()), 32, signatures, keys, valid);
  }

  // With messages of another size.
  void schnorr_verify(k1b_in messages, size_t message_size, Column<64> signatures, Column<32> keys,
                      std::span<uint8_t> valid) const {
    const size_t count = valid.size();
    throw_on_error(k1b_schnorr_verify(get(), count, messages, message_size, signatures.of(count),
                                      keys.of(count), valid.data()));
  }

  // With messages that lie anywhere, each of its own size.
  void schnorr_verify_messages(std::span<const k1b_bytes> messages, Column<64> signatures,
                               Column<32> keys, std::span<uint8_t> valid) const {
    const size_t count = valid.size();
    throw_on_error(k1b_schnorr_verify_messages(get(), count, all(messages, count),
                                               signatures.of(count), keys.of(count), valid.data()));
  }

  void tweak_check(Column<32> internal_keys, Column<32> tweaks, Column<32> output_keys,
                   Column<1> parities, std::span<uint8_t> valid) const {
    const size_t count = valid.size();
    throw_on_error(k1b_tweak_check(get(), count, internal_keys.of(count), tweaks.of(count),
                                   output_keys.of(count), parities.of(count), valid.data()));
  }

  // `offsets` has one item more than there are transactions.
  void ethereum_senders(ByteSpan bytes, std::span<const uint64_t> offsets, uint64_t chain_id,
                        k1b_high_s high_s, std::span<Address> addresses, std::span<uint8_t> valid,
                        std::span<k1b_reason> reasons = {}) const {
    const size_t count = valid.size();
    if (offsets.size() != count + 1 || offsets.back() > bytes.size())
      throw std::length_error("k1batch: the offsets do not fit");
    throw_on_error(k1b_ethereum_senders(get(), count, bytes.data(), offsets.data(), chain_id,
                                        high_s, wanted(addresses, count), valid.data(),
                                        all_or_none(reasons, count)));
  }

  void ethereum_senders(std::span<const k1b_bytes> transactions, uint64_t chain_id,
                        k1b_high_s high_s, std::span<Address> addresses, std::span<uint8_t> valid,
                        std::span<k1b_reason> reasons = {}) const {
    const size_t count = valid.size();
    throw_on_error(k1b_ethereum_senders_of(get(), count, all(transactions, count), chain_id, high_s,
                                           wanted(addresses, count), valid.data(),
                                           all_or_none(reasons, count)));
  }

  void ethereum_authorities(std::span<const k1b_bytes> authorizations, uint64_t chain_id,
                            std::span<Address> addresses, std::span<uint8_t> valid,
                            std::span<k1b_reason> reasons = {}) const {
    const size_t count = valid.size();
    throw_on_error(k1b_ethereum_authorities(get(), count, all(authorizations, count), chain_id,
                                            wanted(addresses, count), valid.data(),
                                            all_or_none(reasons, count)));
  }

  // These have as many rows as there are results.
  void keccak256(std::span<const k1b_bytes> items, std::span<Hash> digests) const {
    const size_t count = digests.size();
    throw_on_error(k1b_keccak256(get(), count, all(items, count), wanted(digests, count)));
  }
  void ethereum_hashes(std::span<const k1b_bytes> transactions, std::span<Hash> hashes) const {
    const size_t count = hashes.size();
    throw_on_error(
        k1b_ethereum_hashes(get(), count, all(transactions, count), wanted(hashes, count)));
  }

 private:
  template <class Item>
  static Item* all(std::span<Item> items, size_t count) {
    Column<sizeof(Item)>(items).of(count);
    return items.data();
  }

  template <class Item>
  static Item* all_or_none(std::span<Item> items, size_t count) {
    return items.empty() ? nullptr : all(items, count);
  }

  template <class Item>
  static k1b_out wanted(std::span<Item> items, size_t count) {
    return {all_or_none(items, count), sizeof(Item)};
  }

  std::unique_ptr<k1b_context, void (*)(k1b_context*)> context_{nullptr, k1b_close};
};

// It must end before its context. Each add returns its row's number.
class Batch {
 public:
  explicit Batch(const Context& context) {
    k1b_batch* created = nullptr;
    throw_on_error(k1b_batch_create(context.get(), &created));
    batch_.reset(created);
  }

  k1b_batch* get() const { return batch_.get(); }
  void clear() const { throw_on_error(k1b_batch_clear(get())); }

  size_t add_ecdsa(Field<32> digest, Field<64> signature, ByteSpan key, k1b_high_s high_s) const {
    return add(k1b_batch_add_ecdsa, digest, signature, key.data(), key.size(), high_s);
  }
  size_t add_recover(Field<32> digest, Field<64> signature, uint8_t recovery_id,
                     k1b_high_s high_s) const {
    return add(k1b_batch_add_recover, digest, signature, recovery_id, high_s);
  }
  size_t add_schnorr(ByteSpan message, Field<64> signature, Field<32> key) const {
    return add(k1b_batch_add_schnorr, message.data(), message.size(), signature, key);
  }
  size_t add_tweak(Field<32> internal_key, Field<32> tweak, Field<32> output_key,
                   uint8_t parity) const {
    return add(k1b_batch_add_tweak, internal_key, tweak, output_key, parity);
  }

  // If `authorizations` is given, it gets the count of their rows, which follow the sender's.
  size_t add_transaction(ByteSpan transaction, uint64_t chain_id, k1b_high_s high_s,
                         size_t* authorizations = nullptr) const {
    size_t row = 0;
    throw_on_error(k1b_batch_add_transaction(get(), bytes_of(transaction), chain_id, high_s, &row,
                                             authorizations));
    return row;
  }

  void submit() const { throw_on_error(k1b_batch_submit(get(), nullptr, nullptr)); }

  // Calls done(status) on one of the library's threads. `done` must last until then.
  template <class Callback>
  void submit(Callback& done) const {
    const auto call = [](void* user, k1b_status status) {
      (*static_cast<Callback*>(user))(status);
    };
    throw_on_error(
        k1b_batch_submit(get(), call, const_cast<std::remove_const_t<Callback>*>(&done)));
  }

  void wait() const { throw_on_error(k1b_batch_wait(get())); }

  // The key and the address are written only if they are given.
  bool is_valid(size_t row, Key65* key = nullptr, Address* address = nullptr) const {
    uint8_t valid = 0;
    throw_on_error(k1b_batch_result(get(), row, &valid, key == nullptr ? nullptr : key->data(),
                                    address == nullptr ? nullptr : address->data()));
    return valid == 1;
  }

  k1b_reason reason(size_t row) const {
    k1b_reason reason = K1B_REASON_NONE;
    throw_on_error(k1b_batch_reason(get(), row, &reason));
    return reason;
  }

 private:
  size_t add(auto function, auto... arguments) const {
    size_t row = 0;
    throw_on_error(detail::call(function, get(), arguments..., &row));
    return row;
  }

  std::unique_ptr<k1b_batch, void (*)(k1b_batch*)> batch_{nullptr, k1b_batch_destroy};
};

// ---- Ethereum's RLP. The results point into it. ----

namespace detail {

std::vector<k1b_bytes> find_all(auto find, auto... arguments) {
  size_t count = 0;
  const k1b_status status = find(arguments..., nullptr, 0, &count);
  if (status != K1B_ERROR_NO_ROOM) throw_on_error(status);
  std::vector<k1b_bytes> items(count);
  throw_on_error(find(arguments..., items.data(), items.size(), &count));
  return items;
}

}  // namespace detail

inline std::vector<k1b_bytes> transactions_in(ByteSpan rlp, k1b_form form) {
  return detail::find_all(k1b_ethereum_split, bytes_of(rlp), form);
}
void transactions_in(Expiring auto&& rlp, k1b_form form) = delete;

inline std::vector<k1b_bytes> authorizations_in(k1b_bytes transaction) {
  return detail::find_all(k1b_ethereum_authorizations, transaction);
}

// ---- DER. A failed parse gives a signature that never verifies. ----

inline std::array<uint8_t, 64> signature_from_der(ByteSpan der) {
  std::array<uint8_t, 64> signature{};
  k1b_signature_from_der(der.data(), der.size(), signature.data());
  return signature;
}

inline std::array<uint8_t, 64> signature_from_der_lax(ByteSpan der) {
  std::array<uint8_t, 64> signature{};
  k1b_signature_from_der_lax(der.data(), der.size(), signature.data());
  return signature;
}

// ---- Bitcoin's scripts. docs/bitcoin.md is the guide. ----

// Stands in for an input's signature checks. It is false while the node is checking for itself.
class Guess {
 public:
  Guess() = default;
  explicit Guess(k1b_guess* guess) : guess_(guess) {}
  explicit operator bool() const { return guess_ != nullptr; }

  // Each returns the answer that the interpreter must go on with.
  [[nodiscard]] bool ecdsa(Field<32> digest, ByteSpan der, ByteSpan key) const {
    return detail::call(k1b_guess_ecdsa, guess_, digest, bytes_of(der), bytes_of(key)) != 0;
  }
  [[nodiscard]] bool schnorr(Field<32> digest, Field<64> signature, Field<32> key) const {
    return detail::call(k1b_guess_schnorr, guess_, digest, signature, key) != 0;
  }
  [[nodiscard]] bool taproot(Field<32> internal_key, Field<32> merkle_root, Field<32> output_key,
                             bool parity) const {
    return detail::call(k1b_guess_taproot, guess_, internal_key, merkle_root, output_key,
                        parity ? 1 : 0) != 0;
  }

  // See k1b_guess_cached.
  [[nodiscard]] bool cached() const { return k1b_guess_cached(guess_) != 0; }

  // Keep the result until the loop of OP_CHECKMULTISIG has ended.
  [[nodiscard]] auto multisig(size_t signatures, size_t keys) const {
    k1b_guess_multisig_begin(guess_, signatures, keys);
    return std::unique_ptr<k1b_guess, void (*)(k1b_guess*)>(guess_, k1b_guess_multisig_end);
  }

 private:
  k1b_guess* guess_ = nullptr;
};

// The inputs of one block that have run on guesses. An Input is whatever the node needs to run one
// again. Any threads may defer at once.
template <class Input>
class Block {
 public:
  // If the library cannot make one, nothing is deferred.
  explicit Block(const Context& context, size_t max_rows = 0) {
    k1b_block* created = nullptr;
    k1b_block_create(context.get(), max_rows, &created);
    block_.reset(created);
  }

  // Calls script(guess), unless that would not pay. If this returns true, the input has been moved
  // into the block. Otherwise it is untouched, and the node must check it itself. An
  // exception from the script passes through, and fails the guess.
  template <class Script>
  [[nodiscard]] bool defer(Input& input, size_t hashed_size, Script script) {
    k1b_guess* guess = k1b_guess_open(block_.get(), hashed_size);
    if (guess == nullptr) return false;
    const auto fail = [](k1b_guess* open) { k1b_guess_close(open, 0); };
    std::unique_ptr<k1b_guess, decltype(fail)> if_it_throws(guess);
    const int passed = script(Guess(guess)) ? 1 : 0;
    if (k1b_guess_close(if_it_throws.release(), passed) == 0) return false;
    const std::lock_guard lock(mutex_);
    deferred_.emplace_back(guess, std::move(input));
    return true;
  }

  // Call it when every script has ended. Returns the inputs that the node must still check itself.
  [[nodiscard]] std::vector<Input> settle() {
    k1b_block_settle(block_.get(), &counts_);
    std::vector<Input> left;
    const std::lock_guard lock(mutex_);
    const auto failed = [](const auto& each) { return k1b_guess_held(each.first) == 0; };
    // If this throws, no input has been moved, and a second call loses none.
    left.reserve(static_cast<size_t>(std::count_if(deferred_.begin(), deferred_.end(), failed)));
    for (auto& each : deferred_) {
      if (failed(each)) left.push_back(std::move_if_noexcept(each.second));
    }
    deferred_.clear();
    return left;
  }

  // Once it is settled.
  const k1b_block_counts& counts() const { return counts_; }

 private:
  std::unique_ptr<k1b_block, void (*)(k1b_block*)> block_{nullptr, k1b_block_destroy};
  k1b_block_counts counts_ = {};
  std::mutex mutex_;
  std::deque<std::pair<const k1b_guess*, Input>> deferred_;
};

}  // namespace k1batch
