#include "programs/command/flaws.h"

#include <algorithm>

namespace k1b::cli {
namespace {

using Compact = std::array<uint8_t, 64>;

constexpr Flaw kKeyWithoutPrefix = {"is x and y with no first byte", "put 04 before it"};
constexpr Flaw kKeyXOnly = {"is an x alone", "put 02 or 03 before it, for an even or odd y"};
constexpr Flaw kKeyLength = {"is neither 33 nor 65 bytes"};
constexpr Flaw kKeyPrefix = {"has a first byte that does not fit its length"};

constexpr Flaw kXOnlyCompressed = {"is a compressed key of 33 bytes", "drop its first byte"};
constexpr Flaw kEcdsaKey = {"is a key of 33 or 65 bytes",
                            "for ECDSA, give the hash that was signed in a \"digest\" column, in "
                            "place of \"message\"; for Schnorr, keep only the 32 bytes of x"};
constexpr Flaw kXOnlyWhole = {"is a key with both x and y", "keep only the 32 bytes of x"};
constexpr Flaw kXOnlyInScript = {"is a Taproot output script", "drop the 5120 before the key"};
constexpr Flaw kXOnlyLength = {"is not 32 bytes"};

constexpr Flaw kIdIsV = {"is a v from 27 to 34", "subtract 27, or 31 from 31 on"};
constexpr Flaw kIdIsChainV = {"is the v of EIP-155", "subtract 35 and twice the chain id"};
constexpr Flaw kIdRange = {"is above 3"};

constexpr Flaw kParityIsPrefix = {"is a key's first byte, 2 or 3", "subtract 2"};
constexpr Flaw kParityIsControl = {"is a control block's first byte", "keep only its lowest bit"};
constexpr Flaw kParityRange = {"is above 1"};

constexpr Flaw kCompactNotDer = {"is 64 bytes and not DER", "use --signature compact"};
constexpr Flaw kDerNotCompact = {"is DER, not compact", "use --signature der or der-lax"};
constexpr Flaw kDerNot64 = {"is DER", "write it as 64 bytes, r then s"};
constexpr Flaw kEcdsaSignature = {"is DER, as for ECDSA, but there is no \"digest\" column",
                                  "give the hash that was signed in one, in place of \"message\""};
constexpr Flaw kSighashAfterDer = {"has a byte after its DER, such as a sighash type",
                                   "drop that byte, or use --signature der-lax"};
constexpr Flaw kOnlyLax = {"is DER that only lax rules read", "use --signature der-lax"};
constexpr Flaw kWithV = {"is 65 bytes, with a v or recovery id", "keep only the 64 of r and s"};
constexpr Flaw kWithSighash = {"is 65 bytes, with a sighash type", "drop its last byte"};
constexpr Flaw kNotDer = {"is not DER"};
constexpr Flaw kNot64 = {"is not 64 bytes"};

constexpr Flaw kWrapped = {"is wrapped in an RLP string, as in a block", "keep only its content"};
constexpr Flaw kId = {"is 32 bytes, as an id is",
                      "give the signed transactions' own bytes in that column"};
constexpr Flaw kNull = {"is empty"};
constexpr Flaw kHighS = {"has a high s: for blocks from before Homestead, use --high-s accept"};
constexpr Flaw kMalformed = {"does not decode"};
constexpr Flaw kUnknownType = {"has an unknown type"};
constexpr Flaw kWrongChain = {"is for another chain than --chain-id"};
constexpr Flaw kTooLarge = {"is over the limit of 16 MiB"};

bool parses(decltype(k1b_signature_from_der) parse, Value der, Compact& compact) {
  return parse(der.data(), der.size(), compact.data()) != 0;
}

// Strict DER takes an integer whose top bit is set as negative, and gives 0 for it.
bool has_zero_half(const uint8_t* signature64) {
  const auto is_zero = [](uint8_t byte) { return byte == 0; };
  return std::all_of(signature64, signature64 + 32, is_zero) ||
         std::all_of(signature64 + 32, signature64 + 64, is_zero);
}

const Flaw* read_der(Value der, Encoding encoding, uint8_t* signature64) {
  const bool lax = encoding == Encoding::kDerLax;
  const bool parsed = (lax ? k1b_signature_from_der_lax : k1b_signature_from_der)(
                          der.data(), der.size(), signature64) != 0;
  if (parsed && (lax || !has_zero_half(signature64))) return nullptr;
  Compact other{};
  if (!lax && parses(k1b_signature_from_der_lax, der, other) && !has_zero_half(other.data())) {
    const bool trailing = parses(k1b_signature_from_der, der.first(der.size() - 1), other);
    return trailing ? &kSighashAfterDer : &kOnlyLax;
  }
  if (parsed) return nullptr;  // r or s is out of range, which is the check's to find.
  if (der.size() == 64) return &kCompactNotDer;
  return der.size() == 65 ? &kWithV : &kNotDer;
}

}  // namespace

const Flaw* flaw_of_key(Value key) {
  if (key.size() == 33) return key[0] == 2 || key[0] == 3 ? nullptr : &kKeyPrefix;
  if (key.size() == 65) return key[0] == 4 || key[0] == 6 || key[0] == 7 ? nullptr : &kKeyPrefix;
  if (key.size() == 64) return &kKeyWithoutPrefix;
  return key.size() == 32 ? &kKeyXOnly : &kKeyLength;
}

const Flaw* flaw_of_x_only_key(Value key, Check check) {
  if (key.size() == 32) return nullptr;
  if (check == Check::kSchnorr && flaw_of_key(key) == nullptr) return &kEcdsaKey;
  if (flaw_of_key(key) == nullptr || key.size() == 64) {
    return key.size() == 33 ? &kXOnlyCompressed : &kXOnlyWhole;
  }
  return key.size() == 34 && key[0] == 0x51 && key[1] == 0x20 ? &kXOnlyInScript : &kXOnlyLength;
}

const Flaw* flaw_of_recovery_id(uint64_t id) {
  if (id <= 3) return nullptr;
  if (id < 27 || id > UINT32_MAX) return &kIdRange;
  return id < 35 ? &kIdIsV : &kIdIsChainV;
}

const Flaw* flaw_of_parity(uint64_t parity) {
  if (parity <= 1) return nullptr;
  if (parity <= 3) return &kParityIsPrefix;
  return parity == 0xc0 || parity == 0xc1 ? &kParityIsControl : &kParityRange;
}

const Flaw* flaw_of_transaction(Value transaction, k1b_reason reason) {
  if (transaction.empty()) return &kNull;
  if (transaction.size() == 32 && reason != K1B_REASON_NONE) return &kId;
  switch (reason) {
    case K1B_REASON_HIGH_S:
      return &kHighS;
    case K1B_REASON_MALFORMED:
      return transaction.size() > 56 && (transaction[0] & 0xfc) == 0xb8 ? &kWrapped : &kMalformed;
    case K1B_REASON_UNKNOWN_TYPE:
      return &kUnknownType;
    case K1B_REASON_WRONG_CHAIN:
      return &kWrongChain;
    case K1B_REASON_TOO_LARGE:
      return &kTooLarge;
    default:
      return nullptr;
  }
}

const Flaw* read_signature(Value signature, Check check, Encoding encoding, uint8_t* signature64) {
  if (check == Check::kEcdsa && encoding != Encoding::kCompact) {
    return read_der(signature, encoding, signature64);
  }
  if (signature.size() == 64) {
    std::copy(signature.begin(), signature.end(), signature64);
    return nullptr;
  }
  std::fill_n(signature64, 64, 0xff);  // Out of range for ECDSA and for BIP-340.
  if (Compact unused; parses(k1b_signature_from_der_lax, signature, unused)) {
    if (check == Check::kSchnorr) return &kEcdsaSignature;
    return check == Check::kEcdsa ? &kDerNotCompact : &kDerNot64;
  }
  if (signature.size() != 65) return &kNot64;
  return check == Check::kSchnorr ? &kWithSighash : &kWithV;
}

}  // namespace k1b::cli
