// A second reading of lax DER, by offsets and big integers, to compare the library's with.
#pragma once

#include "programs/generator/numbers.h"

namespace k1b::test {

using Signature = std::array<uint8_t, 64>;

// Nothing if the parse fails.
inline std::optional<Signature> lax_der_model(std::span<const uint8_t> der) {
  using vectors::Int;
  size_t at = 0;
  std::array<Int, 3> values;
  for (Int& value : values) {  // The sequence, r and s.
    const bool sequence = at == 0;
    if (der.size() < at + 2 || der[at] != (sequence ? 0x30 : 0x02)) return {};
    const uint8_t first = der[at + 1];
    const size_t more = first < 128 ? 0 : first - 128;
    at += 2;
    if (der.size() < at + more) return {};
    const Int length = first < 128 ? Int(first) : Int::from_bytes(der.subspan(at, more));
    at += more;
    if (sequence) continue;
    if (length > static_cast<int64_t>(der.size() - at)) return {};
    value = Int::from_bytes(der.subspan(at, BN_get_word(length.get())));
    at += BN_get_word(length.get());
  }
  Signature signature{};
  if (values[1] < vectors::n() && values[2] < vectors::n()) {
    ((values[1] << 256) + values[2]).to_bytes(signature);
  }
  return signature;
}

}  // namespace k1b::test
