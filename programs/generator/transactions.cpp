#include "programs/generator/transactions.h"

#include <algorithm>

#include "programs/generator/hashes.h"
#include "programs/generator/ordinary.h"

namespace k1b::vectors {
namespace {

Bytes joined(Bytes first, const Bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Bytes with_header(uint8_t base, const Bytes& content) {
  if (content.size() < 56) return joined({static_cast<uint8_t>(base + content.size())}, content);
  const Bytes size = Rlp::integer(static_cast<int64_t>(content.size())).string;
  return joined(joined({static_cast<uint8_t>(base + 55 + size.size())}, size), content);
}

Int from_unsigned(uint64_t value) {
  return (Int(static_cast<int64_t>(value >> 1)) << 1) + static_cast<int64_t>(value & 1);
}

Rlp string_of(Random& random, size_t size) {
  Rlp item = {Bytes(size)};
  random.fill(item.string);
  return item;
}

Rlp number(Random& random, int max_bits) {
  return Rlp::integer(random.bits(random.pick({0, 7, 8, std::min(30, max_bits), max_bits})));
}

template <class Make>
Rlp some(Random& random, Make make) {
  std::vector<Rlp> items(random.below(3));
  std::generate(items.begin(), items.end(), make);
  return Rlp::list_of(std::move(items));
}

// Appends v plus the parity, r and s to the fields. Returns the signer.
client::Sender append_signature(std::vector<Rlp>& fields, const Bytes& payload, const Int& v,
                                Random& random) {
  const Row row = signed_digest(keccak(payload), random);
  const std::span signature(row.signature);
  for (const Int& part : {v + row.recovery_id, Int::from_bytes(signature.first(32)),
                          Int::from_bytes(signature.last(32))}) {
    fields.push_back(Rlp::integer(part));
  }
  return {.address = recovered(row.key).address};
}

// Gives it authorizations for this chain, for another and for any. Returns their authorities.
std::string authorize(Transaction& tx, Random& random) {
  std::string names = " with the authorities";
  const Int chain_id = from_unsigned(tx.chain_id.value());
  tx.fields.back().list->clear();
  for (const Int& chain : {chain_id, chain_id + 1, Int(0)}) {
    const Authorization each(random, chain, random.bits(20));
    tx.fields.back().list->push_back(each.list);
    names += ' ';
    names += chain == chain_id + 1 ? "none" : client::to_hex(each.authority.address);
  }
  return names;
}

// Where the fields that all types have are.
size_t nonce_at(const Transaction& tx) { return tx.type == 0 ? 0 : 1; }
size_t recipient_at(const Transaction& tx) { return std::min<size_t>(3 + tx.type, 5); }
Rlp& v_of(Transaction& tx) { return tx.fields.end()[-3]; }
Rlp& r_of(Transaction& tx) { return tx.fields.end()[-2]; }
Rlp& s_of(Transaction& tx) { return tx.fields.end()[-1]; }
void add_to(Rlp& item, const Int& more) {
  item = Rlp::integer(Int::from_bytes(item.string) + more);
}

// The fields as encoded, with the nonce spelled in these bytes.
Bytes with_nonce(const Transaction& tx, const Bytes& nonce) {
  Bytes content;
  for (size_t i = 0; i < tx.fields.size(); ++i) {
    content = joined(content, i == nonce_at(tx) ? nonce : tx.fields[i].encode());
  }
  return joined(Bytes(tx.type == 0 ? 0 : 1, tx.type), with_header(0xc0, content));
}

// A way to spoil a signed transaction whose type is at least `least_type`.
struct Spoiler {
  const char* name;
  k1b_reason reason;
  uint8_t least_type;
  void (*edit)(Transaction&, Random&);
  Bytes (*encode)(const Transaction&, Random&) = nullptr;
};

constexpr k1b_reason kMalformed = K1B_REASON_MALFORMED;
constexpr k1b_reason kBadSignature = K1B_REASON_BAD_SIGNATURE;
using T = Transaction;

constexpr Spoiler kSpoilers[] = {
    {"a field too few", kMalformed, 0, [](T& tx, Random&) { tx.fields.pop_back(); }},
    {"a field too many", kMalformed, 0, [](T& tx, Random&) { tx.fields.emplace_back(); }},
    {"a nonce of 2^64", kMalformed, 0,
     [](T& tx, Random&) { tx.fields[nonce_at(tx)] = Rlp::integer(Int(1) << 64); }},
    {"a zero before the nonce", kMalformed, 0,
     [](T& tx, Random&) {
       tx.fields[nonce_at(tx)] = {{0, 1}};
     }},
    {"a zero before r", kMalformed, 0, [](T& tx, Random&) { r_of(tx).string[0] = 0; }},
    {"a list for the data", kMalformed, 0,
     [](T& tx, Random&) { tx.fields[recipient_at(tx) + 2] = Rlp::list_of({}); }},
    {"a list for no recipient", kMalformed, 0,
     [](T& tx, Random&) { tx.fields[recipient_at(tx)] = Rlp::list_of({}); }},
    {"a recipient of 19 or 21 bytes", kMalformed, 0,
     [](T& tx, Random& r) {
       tx.fields[recipient_at(tx)] = string_of(r, r.pick({19U, 21U}));
     }},
    {"no recipient where one is needed", kMalformed, 3,
     [](T& tx, Random&) { tx.fields[recipient_at(tx)] = {}; }},
    {"a value of 2^256 where that is too much", kMalformed, 3,
     [](T& tx, Random&) { add_to(tx.fields[recipient_at(tx) + 1], Int(1) << 256); }},
    {"a string for the access list", kMalformed, 1,
     [](T& tx, Random&) { tx.fields[recipient_at(tx) + 3] = {}; }},
    {"a storage key of 31 bytes", kMalformed, 1,
     [](T& tx, Random& r) {
       tx.fields[recipient_at(tx) + 3].list->push_back(
           Rlp::list_of({string_of(r, 20), Rlp::list_of({string_of(r, 31)})}));
     }},
    {"an access of three fields", kMalformed, 1,
     [](T& tx, Random& r) {
       tx.fields[recipient_at(tx) + 3].list->push_back(
           Rlp::list_of({string_of(r, 20), Rlp::list_of({}), {}}));
     }},
    {"an authorization's parity of 256", kMalformed, 4,
     [](T& tx, Random& r) {
       tx.fields[9].list->push_back(
           Rlp::list_of({{}, string_of(r, 20), {}, Rlp::integer(256), {}, {}}));
     }},
    {"a trailing byte", kMalformed, 0, nullptr,
     [](const T& tx, Random&) { return joined(tx.encode(), {0}); }},
    {"cut short", kMalformed, 0, nullptr,
     [](const T& tx, Random& r) {
       Bytes bytes = tx.encode();
       bytes.resize(r.below(bytes.size()));
       return bytes;
     }},
    {"a header on a small byte", kMalformed, 0, nullptr,
     [](const T& tx, Random&) {
       return with_nonce(tx, {0x81, 0x7f});
     }},
    {"a long header on a short string", kMalformed, 0, nullptr,
     [](const T& tx, Random&) {
       return with_nonce(tx, {0xb8, 0x02, 0x81, 0x81});
     }},
    {"a size of 2^64 - 1", kMalformed, 0, nullptr,
     [](const T& tx, Random&) { return with_nonce(tx, joined({0xbf}, Bytes(8, 0xff))); }},
    {"a zero before the list's size", kMalformed, 0, nullptr,
     [](const T& tx, Random&) {
       Bytes bytes = tx.encode();
       const auto header = bytes.begin() + (tx.type == 0 ? 0 : 1);
       ++*header;
       bytes.insert(header + 1, 0);
       return bytes;
     }},
    {"wrapped as in a block", kMalformed, 1, nullptr,
     [](const T& tx, Random&) { return Rlp{tx.encode()}.encode(); }},
    {"an unknown type", K1B_REASON_UNKNOWN_TYPE, 1, nullptr,
     [](const T& tx, Random& r) {
       Bytes bytes = tx.encode();
       bytes[0] = r.pick<uint8_t>({0, 5, 0x7e, 0x7f});
       return bytes;
     }},
    {"another chain", K1B_REASON_WRONG_CHAIN, 0,
     [](T& tx, Random& r) {
       add_to(tx.type == 0 ? v_of(tx) : tx.fields[0], Int(2) << r.pick({0, 64, 128}));
     }},
    {"a parity that is not 0 or 1", kBadSignature, 1,
     [](T& tx, Random& r) {
       add_to(v_of(tx), r.pick<Int>({2, 27, 256, Int(1) << 128}));
     }},
    {"a high s", K1B_REASON_HIGH_S, 0,
     [](T& tx, Random&) { s_of(tx) = Rlp::integer(n() - Int::from_bytes(s_of(tx).string)); }},
    {"r of 0 or n", kBadSignature, 0,
     [](T& tx, Random& r) {
       r_of(tx) = Rlp::integer(r.pick<Int>({0, n()}));
     }},
    {"r with no point", kBadSignature, 0, [](T& tx, Random&) { r_of(tx) = Rlp::integer(5); }},
};

}  // namespace

Rlp Rlp::integer(const Int& value) {
  Rlp item = {Bytes(static_cast<size_t>(BN_num_bytes(value.get())))};
  if (value != 0) value.to_bytes(item.string);
  return item;
}

Bytes Rlp::encode() const {
  if (!list) return string.size() == 1 && string[0] < 0x80 ? string : with_header(0x80, string);
  Bytes content;
  for (const Rlp& item : *list) content = joined(std::move(content), item.encode());
  return with_header(0xc0, content);
}

Transaction Transaction::random(Random& random, uint8_t type, std::optional<uint64_t> chain_id,
                                size_t data_size) {
  const auto hashes = [&] { return some(random, [&] { return string_of(random, 32); }); };
  Transaction tx = {type, chain_id, {}};
  const auto add = [&](Rlp field) { tx.fields.push_back(std::move(field)); };
  if (type != 0) add(Rlp::integer(from_unsigned(chain_id.value())));
  add(number(random, 64));
  for (int fee = 0; fee < (type < 2 ? 1 : 2); ++fee) add(number(random, 256));
  add(number(random, 64));
  add(string_of(random, type < 3 && random.below(4) == 0 ? 0 : 20));
  add(number(random, 256));
  add(string_of(random, data_size));
  if (type != 0) add(some(random, [&] { return Rlp::list_of({string_of(random, 20), hashes()}); }));
  if (type == 3) tx.fields.insert(tx.fields.end(), {number(random, 256), hashes()});
  if (type == 4) {
    add(some(random, [&] {
      return Rlp::list_of({number(random, 256), string_of(random, 20), number(random, 64),
                           number(random, 8), number(random, 256), number(random, 256)});
    }));
  }
  return tx;
}

client::Sender Transaction::sign(Random& random) {
  Transaction payload = *this;
  Int v = 0;
  if (type == 0) v = chain_id ? 35 + 2 * from_unsigned(*chain_id) : 27;
  if (type == 0 && chain_id) {
    payload.fields.insert(payload.fields.end(), {Rlp::integer(from_unsigned(*chain_id)), {}, {}});
  }
  return append_signature(fields, payload.encode(), v, random);
}

Bytes Transaction::encode() const {
  return joined(Bytes(type == 0 ? 0 : 1, type), Rlp::list_of(fields).encode());
}

Bytes Transaction::encode_with(const std::vector<Rlp>& sidecar) const {
  Transaction wrapper = {type, chain_id, {Rlp::list_of(fields)}};
  wrapper.fields.insert(wrapper.fields.end(), sidecar.begin(), sidecar.end());
  return wrapper.encode();
}

Authorization::Authorization(Random& random, const Int& chain_id, const Int& nonce)
    : list(Rlp::list_of({Rlp::integer(chain_id), string_of(random, 20), Rlp::integer(nonce)})),
      authority(append_signature(*list.list, joined({5}, list.encode()), 0, random)) {}

Bytes mutated(Bytes bytes, Random& random) {
  // Headers are few, and lie near the ends.
  const size_t depth =
      random.below(std::min<size_t>(bytes.size(), random.pick({12U, 80U, 9999U})) + 1);
  const auto at = random.coin() ? bytes.begin() + static_cast<ptrdiff_t>(depth)
                                : bytes.end() - static_cast<ptrdiff_t>(depth);
  const auto byte = static_cast<uint8_t>(
      random.coin() ? random.word()
                    : random.pick({0U, 1U, 0x7fU, 0x80U, 0x81U, 0xb8U, 0xc0U, 0xf8U}));
  if (at == bytes.end() || random.below(8) == 0) {
    bytes.insert(at, byte);
  } else if (random.below(8) == 0) {
    bytes.erase(at);
  } else {
    *at = random.coin() ? byte : static_cast<uint8_t>(*at + random.pick({1, -1}));
  }
  return bytes;
}

std::vector<TransactionCase> transaction_cases(uint64_t seed, size_t count, uint64_t chain_id) {
  Random random(seed);
  std::vector<TransactionCase> cases;
  for (size_t i = 0; cases.size() < count; ++i) {
    const auto type = static_cast<uint8_t>(i % 6 % 5);
    const bool old = i % 6 == 5;
    Transaction tx = Transaction::random(random, type, old ? std::nullopt : std::optional(chain_id),
                                         random.below(random.pick({2U, 70U, 300U})));
    std::string name = old ? "before EIP-155" : "type " + std::to_string(type);
    if (type == 4) name += authorize(tx, random);
    const client::Sender sender = tx.sign(random);
    cases.push_back({name, tx.encode(), sender});

    const Spoiler& spoiler = kSpoilers[i % std::size(kSpoilers)];
    const size_t data_size = random.below(70);
    const auto spoiled_type = static_cast<uint8_t>(random.between(spoiler.least_type, 4));
    tx = Transaction::random(random, spoiled_type, chain_id, data_size);
    tx.sign(random);
    if (spoiler.edit != nullptr) spoiler.edit(tx, random);
    cases.push_back({spoiler.name,
                     spoiler.encode != nullptr ? spoiler.encode(tx, random) : tx.encode(),
                     {spoiler.reason}});
  }
  cases.resize(count);
  return cases;
}

}  // namespace k1b::vectors
