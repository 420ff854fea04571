// OP_CHECKMULTISIG, from recovered keys.
//
// A key verifies a signature exactly if the signature recovers to it. So each signature has a row
// for each of its recovery ids, and the keys have none.
#pragma once

#include <vector>

#include "lib/request/outputs.h"

namespace k1b::bitcoin {

struct Multisig {
  // As the script has it. The bytes of one that is too long are left out.
  struct Key {
    size_t size;
    Key65 bytes;

    // Whether libsecp256k1 would parse it as that point, which is 04 || x || y.
    bool encodes(const Key65& point) const {
      const int odd = point.back() & 1;
      const bool has_its_prefix =
          size == 33 ? bytes[0] == 2 + odd : size == 65 && (bytes[0] == 4 || bytes[0] == 6 + odd);
      return has_its_prefix && std::memcmp(&bytes[1], &point[1], size - 1) == 0;
    }
  };

  // The interpreter's loop, over the results of its input's rows.
  bool passes(const uint8_t* valid, const Key65* recovered) const {
    size_t matched = 0;
    for (const Key& key : keys) {
      if (matched == signatures) break;
      bool matches = false;
      for (size_t row = bounds[matched]; row < bounds[matched + 1]; ++row)
        matches |= valid[row] == 1 && key.encodes(recovered[row]);
      if (matches) ++matched;
    }
    return matched == signatures;
  }

  size_t signatures, key_count;
  std::vector<size_t> bounds;  // Signature i has rows [bounds[i], bounds[i + 1]).
  std::vector<Key> keys = {};
};

}  // namespace k1b::bitcoin
