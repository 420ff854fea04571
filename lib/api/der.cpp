// DER signatures to 64 bytes.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <span>

#include "k1batch.h"
#include "math/checks/rows.h"
#include "math/integers/scalar.h"

namespace k1b::der {
namespace {

using Span = std::span<const uint8_t>;
using Integer = std::array<uint8_t, 32>;
using Signature = std::array<Integer, 2>;

constexpr uint8_t kInteger = 0x02;
constexpr uint8_t kSequence = 0x30;

class Reader {
 public:
  explicit Reader(Span input) : rest_(input) {}

  bool is_at_end() const { return rest_.empty(); }

  // Takes a tag and a length of any form, and gives the length's big-endian bytes.
  std::optional<Span> take_header(uint8_t tag) {
    const std::optional<Span> header = take(2);
    if (!header || header->front() != tag) return {};
    return header->back() < 0x80 ? header->last(1) : take(header->back() - 0x80U);
  }

  // Takes those and the content, and gives that.
  std::optional<Span> take_item(uint8_t tag) {
    const std::optional<Span> length_bytes = take_header(tag);
    if (!length_bytes) return {};
    size_t length = 0;
    for (const uint8_t byte : *length_bytes) {
      if (length > rest_.size() / 256) return {};
      length = length * 256 + byte;
    }
    return take(length);
  }

  // The same, if its length has the shortest form.
  std::optional<Span> take_strict_item(uint8_t tag) {
    const Span start = rest_;
    const std::optional<Span> content = take_item(tag);
    if (!content || start[1] < 0x80) return content;
    return content->size() >= 0x80 && start[2] != 0 ? content : std::nullopt;
  }

 private:
  std::optional<Span> take(size_t count) {
    if (count > rest_.size()) return {};
    const Span taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  Span rest_;
};

// Reads the bytes as unsigned.
std::optional<Integer> below_order(Span bytes) {
  while (!bytes.empty() && bytes.front() == 0) bytes = bytes.subspan(1);
  Integer integer{};
  if (bytes.size() > integer.size()) return {};
  std::copy_backward(bytes.begin(), bytes.end(), integer.end());
  if (std::bit_cast<Bytes32>(integer).value() < group_order()) return integer;
  return {};
}

// As loosely as Bitcoin's consensus: the sequence's length and whatever follows s are ignored,
// lengths may be padded, and integers are unsigned and may be padded or empty. If either is out of
// range, both are zero.
std::optional<Signature> parse_lax(Span der) {
  Reader reader(der);
  if (!reader.take_header(kSequence)) return {};
  const std::optional<Span> r_bytes = reader.take_item(kInteger);
  const std::optional<Span> s_bytes = reader.take_item(kInteger);
  if (!r_bytes || !s_bytes) return {};
  const std::optional<Integer> r = below_order(*r_bytes);
  const std::optional<Integer> s = below_order(*s_bytes);
  return r && s ? Signature{*r, *s} : Signature{};
}

// In two's complement, with no byte to spare. One that is negative or out of range is zero.
std::optional<Integer> take_strict_integer(Reader& reader) {
  const std::optional<Span> bytes = reader.take_strict_item(kInteger);
  if (!bytes || bytes->empty()) return {};
  const auto sign_of = [](uint8_t byte) { return byte < 0x80 ? 0x00 : 0xff; };
  if (bytes->size() > 1 && bytes->front() == sign_of((*bytes)[1])) return {};
  return sign_of(bytes->front()) == 0 ? below_order(*bytes).value_or(Integer{}) : Integer{};
}

std::optional<Signature> parse_strict(Span der) {
  Reader whole(der);
  const std::optional<Span> sequence = whole.take_strict_item(kSequence);
  if (!sequence || !whole.is_at_end()) return {};
  Reader reader(*sequence);
  const std::optional<Integer> r = take_strict_integer(reader);
  const std::optional<Integer> s = take_strict_integer(reader);
  if (!r || !s || !reader.is_at_end()) return {};
  return Signature{*r, *s};
}

int convert(std::optional<Signature> (*parse)(Span), const uint8_t* der, size_t size,
            uint8_t* signature64) {
  if (signature64 == nullptr) return 0;
  const std::optional<Signature> parsed = der == nullptr ? std::nullopt : parse({der, size});
  const Signature signature = parsed.value_or(Signature{});
  std::memcpy(signature64, &signature, sizeof signature);
  return parsed ? 1 : 0;
}

}  // namespace
}  // namespace k1b::der

int k1b_signature_from_der(const uint8_t* der, size_t size, uint8_t* signature64) {
  return k1b::der::convert(k1b::der::parse_strict, der, size, signature64);
}

int k1b_signature_from_der_lax(const uint8_t* der, size_t size, uint8_t* signature64) {
  return k1b::der::convert(k1b::der::parse_lax, der, size, signature64);
}
