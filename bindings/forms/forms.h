// Why a value is malformed: invalid by its form, before any arithmetic. This one table serves the
// command and the Python package. Each function returns null for a value that is well formed.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "k1batch.h"
#include "math/ethereum/fields.h"
#include "math/integers/scalar.h"

namespace k1b::forms {

using Value = std::span<const uint8_t>;

struct Flaw {
  const char* what;  // It follows the column's name.

  // Only for another common form of the same value, which a whole column may be in by mistake.
  const char* remedy = nullptr;
  const char* remedy_in_python = remedy;

  // Whether the same mistake can leave a row that looks right, and is not.
  bool can_mislead = false;
};

// clang-format off
inline constexpr Flaw
    kHexInBytes = {"is hex that has not been decoded", "decode it once more", "pass it as text, or decode it"},

    kKeyWithoutPrefix = {"is x and y with no first byte", "put 04 before it"},
    kKeyXOnly = {"is an x alone",
                 "for Schnorr, name the \"digest\" column \"message\"; for ECDSA, put 02 or 03 before it, for an even or odd y",
                 "for Schnorr, call verify_schnorr; for ECDSA, put 02 or 03 before it, for an even or odd y"},
    kKeyLength = {"is neither 33 nor 65 bytes"},
    kKeyPrefix = {"has a first byte that does not fit its length"},

    kXOnlyCompressed = {"is a compressed key of 33 bytes", "drop its first byte"},
    kEcdsaKey = {"is a key of 33 or 65 bytes",
                 "for ECDSA, give the hash that was signed in a \"digest\" column, in place of \"message\"; for Schnorr, keep only the 32 bytes of x",
                 "for ECDSA, call verify_ecdsa; for Schnorr, keep only the 32 bytes of x"},
    kXOnlyWhole = {"is a key with both x and y", "keep only the 32 bytes of x"},
    kXOnlyInScript = {"is a Taproot output script", "drop the 5120 before the key"},
    kXOnlyLength = {"is not 32 bytes"},

    kIdIsV = {"is a v from 27 to 34", "subtract 27, or 31 from 31 on"},
    kIdIsChainV = {"is the v of EIP-155", "subtract 35 and twice the chain id"},
    kIdRange = {"is above 3"},

    kParityIsPrefix = {"is a key's first byte, 2 or 3", "subtract 2"},
    kParityIsControl = {"is a control block's first byte", "keep only its lowest bit"},
    kParityRange = {"is above 1"},

    kCompactNotDer = {"is 64 bytes and not DER", "use --signature compact", "pass encoding=\"compact\""},
    kDerNotCompact = {"is DER, not compact", "use --signature der or der-lax", "pass encoding=\"der\" or \"der-lax\""},
    kDerNot64 = {"is DER", "write it as 64 bytes, r then s"},
    kEcdsaSignature = {"is DER, as for ECDSA",
                       "there is no \"digest\" column, so give the hash that was signed in one, in place of \"message\"",
                       "call verify_ecdsa"},
    kSighashAfterDer = {"has a byte after its DER, such as a sighash type",
                        "drop that byte, or use --signature der-lax", "drop that byte, or pass encoding=\"der-lax\""},
    kOnlyLax = {"is DER that only lax rules read", "use --signature der-lax", "pass encoding=\"der-lax\""},
    kWithV = {"is 65 bytes, with a v or recovery id", "keep only the 64 of r and s",
              "keep only the 64 of r and s, or for Ethereum call ecrecover"},
    kWithSighash = {"is 65 bytes, with a sighash type", "drop its last byte"},
    kNotDer = {"is not DER"},
    kNot64 = {"is not 64 bytes"},
    kHighS = {"has a high s", "if its chain allows that, use --high-s accept", "if its chain allows that, pass high_s=\"accept\""},

    // Only Python takes wallets' signatures.
    kNoV = {"is 64 bytes, with no v", "if the top bit of s is the parity, as in EIP-2098, pass form=\"eip2098\"; if you have the ids apart, call recover"},
    kHasV = {"is 65 bytes, with a v", "pass form=\"rsv\", or \"vrs\" if the v is first"},
    kVFirst = {"seems to have its v first", "pass form=\"vrs\"", "pass form=\"vrs\"", true},
    kVLast = {"seems to have its v last", "pass form=\"rsv\"", "pass form=\"rsv\"", true},
    kChainV = {"has the v of EIP-155, or the header of a signed Bitcoin message", "call recover, with the id that it stands for"},
    kWalletSize = {"has the wrong size"},
    kVRange = {"has no v of 27, 28, 0 or 1"},

    kWrapped = {"is wrapped in an RLP string, as in a block", "keep only its content", "keep only its content, or call block_senders"},
    kId = {"is 32 bytes, as an id is", "give the signed transactions' own bytes in that column"},
    kBlock = {"is a block or its body", "give its transactions", "call block_senders"},
    kAuthorization = {"is an EIP-7702 authorization", "give the transaction that holds it"},
    kAuthorizationAlone = {kAuthorization.what, kAuthorization.remedy, kAuthorization.remedy, true},
    kWrongChain = {"is for another chain", "give that chain's id with --chain-id", "pass that chain's chain_id"},
    kNull = {"is empty"},
    kMalformed = {"does not decode"},
    kUnknownType = {"has an unknown type"},
    kTooLarge = {"is over the limit of 16 MiB"};
// clang-format on

// For a value that has this flaw, unless it has the plainer one of being text.
inline const Flaw* unless_hex(Value value, const Flaw* flaw) {
  const bool has_prefix =
      value.size() > 2 && (value[0] == '0' || value[0] == '\\') && (value[1] | 32) == 'x';
  const Value digits = value.subspan(has_prefix ? 2 : 0);
  const auto is_digit = [](uint8_t c) {
    return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'f');
  };
  return digits.size() >= 32 && std::all_of(digits.begin(), digits.end(), is_digit) ? &kHexInBytes
                                                                                    : flaw;
}

// ---- Keys and numbers ----

inline const Flaw* of_key(Value key) {
  if (key.size() == 33) return key[0] == 2 || key[0] == 3 ? nullptr : &kKeyPrefix;
  if (key.size() == 65) return key[0] == 4 || key[0] == 6 || key[0] == 7 ? nullptr : &kKeyPrefix;
  if (key.size() == 64) return unless_hex(key, &kKeyWithoutPrefix);
  return unless_hex(key, key.size() == 32 ? &kKeyXOnly : &kKeyLength);
}

inline const Flaw* of_x_only_key(Value key, bool is_for_schnorr) {
  if (key.size() == 32) return nullptr;
  if (of_key(key) == nullptr) {
    if (is_for_schnorr) return &kEcdsaKey;
    return key.size() == 33 ? &kXOnlyCompressed : &kXOnlyWhole;
  }
  if (key.size() == 34 && key[0] == 0x51 && key[1] == 0x20) return &kXOnlyInScript;
  return unless_hex(key, key.size() == 64 ? &kXOnlyWhole : &kXOnlyLength);
}

inline const Flaw* of_recovery_id(uint64_t id) {
  if (id <= 3) return nullptr;
  if (id < 27 || id > INT64_MAX) return &kIdRange;
  return id < 35 ? &kIdIsV : &kIdIsChainV;
}

inline const Flaw* of_parity(uint64_t parity) {
  if (parity <= 1) return nullptr;
  if (parity <= 3) return &kParityIsPrefix;
  return parity == 0xc0 || parity == 0xc1 ? &kParityIsControl : &kParityRange;
}

// ---- Signatures ----

using Compact = std::array<uint8_t, 64>;

// How a column is said to hold them. The last three are those of wallets.
enum class Encoding { kDer, kDerLax, kCompact, kForRecovery, kSchnorr, kRsv, kVrs, kEip2098 };

inline bool has_high_s(const Compact& signature) {
  const U256 s = std::bit_cast<std::array<Bytes32, 2>>(signature)[1].value();
  return is_high(s) && s < group_order();
}

namespace detail {

inline bool parses(decltype(k1b_signature_from_der) parse, Value der, Compact& compact) {
  return parse(der.data(), der.size(), compact.data()) != 0;
}

// Strict DER takes an integer whose top bit is set as negative, and gives 0 for it.
inline bool has_zero_half(const Compact& signature) {
  const auto is_zero = [](uint8_t byte) { return byte == 0; };
  return std::all_of(signature.begin(), signature.begin() + 32, is_zero) ||
         std::all_of(signature.begin() + 32, signature.end(), is_zero);
}

inline const Flaw* read_der(Value der, bool lax, Compact& compact) {
  const bool parsed =
      parses(lax ? k1b_signature_from_der_lax : k1b_signature_from_der, der, compact);
  if (parsed && (lax || !has_zero_half(compact))) return nullptr;
  Compact other{};
  if (!lax && parses(k1b_signature_from_der_lax, der, other) && !has_zero_half(other)) {
    const bool trailing = parses(k1b_signature_from_der, der.first(der.size() - 1), other);
    return trailing ? &kSighashAfterDer : &kOnlyLax;
  }
  if (parsed) return nullptr;  // r or s is out of range, which is the check's to find.
  if (der.size() == 64) return &kCompactNotDer;
  return der.size() == 65 ? &kWithV : &kNotDer;
}

inline const Flaw* read_compact(Value signature, Encoding encoding, Compact& compact) {
  if (signature.size() == 64) {
    std::copy(signature.begin(), signature.end(), compact.begin());
    return nullptr;
  }
  if (Compact unused; parses(k1b_signature_from_der_lax, signature, unused)) {
    if (encoding == Encoding::kSchnorr) return &kEcdsaSignature;
    return encoding == Encoding::kCompact ? &kDerNotCompact : &kDerNot64;
  }
  if (signature.size() != 65) return &kNot64;
  return encoding == Encoding::kSchnorr ? &kWithSighash : &kWithV;
}

inline const Flaw* read_wallets(Value signature, Encoding encoding, Compact& compact) {
  const bool is_short = encoding == Encoding::kEip2098;
  if (signature.size() == (is_short ? 65 : 64)) return is_short ? &kHasV : &kNoV;
  if (signature.size() != (is_short ? 64 : 65))
    return read_compact(signature, encoding, compact) == &kDerNot64 ? &kDerNot64 : &kWalletSize;
  const bool is_v_first = encoding == Encoding::kVrs;
  const auto is_v = [](uint8_t byte) { return byte <= 1 || byte == 27 || byte == 28; };
  const uint8_t v = is_v_first ? signature.front() : signature.back();
  if (!is_short && !is_v(v)) {
    if (is_v(is_v_first ? signature.back() : signature.front()))
      return is_v_first ? &kVLast : &kVFirst;
    return v > 28 ? &kChainV : &kVRange;
  }
  std::copy_n(&signature[is_v_first ? 1 : 0], compact.size(), compact.begin());
  if (is_short) compact[32] &= 0x7f;
  return nullptr;
}

}  // namespace detail

// Also writes r and s, which never verify if the encoding has a flaw.
inline const Flaw* read_signature(Value signature, Encoding encoding, k1b_high_s high_s,
                                  Compact& compact) {
  compact.fill(0xff);  // Out of range for ECDSA and for BIP-340.
  const Flaw* flaw = nullptr;
  if (encoding <= Encoding::kDerLax) {
    flaw = detail::read_der(signature, encoding == Encoding::kDerLax, compact);
  } else {
    flaw = (encoding < Encoding::kRsv ? detail::read_compact : detail::read_wallets)(
        signature, encoding, compact);
  }
  if (flaw != nullptr) return unless_hex(signature, flaw);
  const bool rejects = high_s == K1B_HIGH_S_REJECT && encoding != Encoding::kSchnorr;
  return rejects && has_high_s(compact) ? &kHighS : nullptr;
}

// ---- Transactions ----

namespace detail {

inline const Flaw* of_undecodable(Value value) {
  using namespace ethereum;
  const Bytes whole = {value.data(), value.size()};
  Bytes rest = whole;
  Item item{};
  if (value.size() > 56 && (value[0] & 0xfc) == 0xb8) return &kWrapped;
  if (!take_item(rest, item) || rest.size != 0) return &kMalformed;
  if (is_record<kUint256, kAddress, kUint64, kInteger, kUint256, kUint256>(item))
    return &kAuthorization;
  for (const k1b_form form : {K1B_FORM_LOOSE_BLOCK, K1B_FORM_LOOSE_BODY}) {
    size_t count = 0;
    if (k1b_ethereum_split(whole, form, nullptr, 0, &count) != K1B_ERROR_BAD_RLP) return &kBlock;
  }
  return &kMalformed;
}

}  // namespace detail

// Or of an authorization, if the library has decoded it. The reason is the library's.
inline const Flaw* of_transaction(Value transaction, k1b_reason reason) {
  if (transaction.empty()) return &kNull;
  switch (reason) {
    case K1B_REASON_HIGH_S:
      return &kHighS;
    case K1B_REASON_WRONG_CHAIN:
      return &kWrongChain;
    case K1B_REASON_TOO_LARGE:
      return &kTooLarge;
    case K1B_REASON_MALFORMED:
    case K1B_REASON_UNKNOWN_TYPE:
      if (transaction.size() == 32) return &kId;
      return unless_hex(transaction, reason == K1B_REASON_MALFORMED
                                         ? detail::of_undecodable(transaction)
                                         : &kUnknownType);
    default:
      return nullptr;
  }
}

}  // namespace k1b::forms
