// DER signatures to 64 bytes.
#include <secp256k1.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "k1batch.h"

namespace {

using Bytes = std::span<const uint8_t>;

// Reads DER as loosely as Bitcoin's consensus does: the sequence's length and whatever follows s
// are ignored, lengths may be padded, and integers are unsigned and may be padded or empty.
class LaxReader {
 public:
  explicit LaxReader(Bytes input) : rest_(input) {}

  bool enter_sequence() { return take_header(0x30).has_value(); }

  // An integer's bytes, without leading zeros.
  std::optional<Bytes> take_integer() {
    const std::optional<Bytes> length_bytes = take_header(0x02);
    if (!length_bytes) return {};
    size_t length = 0;
    for (const uint8_t byte : *length_bytes) {
      if (length > rest_.size() / 256) return {};
      length = length * 256 + byte;
    }
    std::optional<Bytes> integer = take(length);
    while (integer && !integer->empty() && integer->front() == 0) integer = integer->subspan(1);
    return integer;
  }

 private:
  std::optional<Bytes> take(size_t count) {
    if (count > rest_.size()) return {};
    const Bytes taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  // Takes a tag and a length, and gives the length's big-endian bytes.
  std::optional<Bytes> take_header(uint8_t tag) {
    const std::optional<Bytes> header = take(2);
    if (!header || header->front() != tag) return {};
    return header->back() < 0x80 ? header->last(1) : take(header->back() - 0x80);
  }

  Bytes rest_;
};

// A parsed signature starts out as zeros, and stays so if r or s is out of range.
bool parse_lax(Bytes der, secp256k1_ecdsa_signature& signature) {
  LaxReader reader(der);
  if (!reader.enter_sequence()) return false;
  const std::optional<Bytes> r = reader.take_integer();
  const std::optional<Bytes> s = reader.take_integer();
  if (!r || !s) return false;
  if (r->size() <= 32 && s->size() <= 32) {
    std::array<uint8_t, 64> compact{};
    std::copy_backward(r->begin(), r->end(), compact.begin() + 32);
    std::copy_backward(s->begin(), s->end(), compact.end());
    secp256k1_ecdsa_signature_parse_compact(secp256k1_context_static, &signature, compact.data());
  }
  return true;
}

bool parse_strict(Bytes der, secp256k1_ecdsa_signature& signature) {
  return secp256k1_ecdsa_signature_parse_der(secp256k1_context_static, &signature, der.data(),
                                             der.size()) != 0;
}

int convert(bool (*parse)(Bytes, secp256k1_ecdsa_signature&), const uint8_t* der, size_t size,
            uint8_t* signature64) {
  if (signature64 == nullptr) return 0;
  secp256k1_ecdsa_signature signature{};
  if (der == nullptr || !parse({der, size}, signature)) {
    std::fill_n(signature64, 64, 0);
    return 0;
  }
  return secp256k1_ecdsa_signature_serialize_compact(secp256k1_context_static, signature64,
                                                     &signature);
}

}  // namespace

int k1b_signature_from_der(const uint8_t* der, size_t size, uint8_t* signature64) {
  return convert(parse_strict, der, size, signature64);
}

int k1b_signature_from_der_lax(const uint8_t* der, size_t size, uint8_t* signature64) {
  return convert(parse_lax, der, size, signature64);
}
