// What comes back from the device.
#pragma once

#include "math/checks/outcome.h"
#include "math/checks/rows.h"
#include "math/hash/keccak.h"
#include "math/integers/seal.h"

namespace k1b {

// The rare, slower paths that a row took: 1 for each. No verdict depends on them.
struct Detours {
  uint8_t redone;       // Hasty arithmetic lost a carry, and exact arithmetic repeated the work.
  uint8_t square_root;  // The chord's equation did not cover it.
};

// 24 bits of the row's final ticket, 6 of its outcome, and 2 of its detours. The seal of the rest
// of the result is laid over the top 8.
struct Verdict {
  uint32_t word;

  static K1B_INLINE uint32_t stamp(Ticket ticket, Seal seal) {
    return ticket << 8 ^ uint32_t { seal.byte() } << 24;
  }
  static K1B_INLINE Verdict of(Ticket ticket, Seal seal, Outcome outcome, Detours detours) {
    return {stamp(ticket, seal) | static_cast<uint32_t>(outcome) << 2 |
            (detours.square_root & 1U) << 1 | (detours.redone & 1U)};
  }
  K1B_INLINE bool bears(Ticket ticket, Seal seal) const {
    return (word & ~0xffU) == stamp(ticket, seal);
  }
  K1B_INLINE Outcome outcome() const { return Outcome{word >> 2 & 0x3f}; }
  K1B_INLINE Detours detours() const {
    return {static_cast<uint8_t>(word & 1), static_cast<uint8_t>(word >> 1 & 1)};
  }
};

// A row's result is its verdict, then the key's x and y, then the address, as far as it has them.
// Only recovery writes those two.
struct ResultFormat {
  bool has_key = false;
  bool has_address = false;

  K1B_INLINE constexpr bool is_bare() const { return !has_key && !has_address; }
  K1B_INLINE constexpr uint32_t address_offset() const {
    return sizeof(Verdict) + (has_key ? 2 * sizeof(Bytes32) : 0);
  }
  K1B_INLINE constexpr uint32_t size() const {
    return address_offset() + (has_address ? uint32_t{sizeof(Address)} : 0);
  }

  K1B_INLINE Seal seal_of(const uint8_t* result) const {
    Seal seal;
    for (uint32_t i = 1; i < size() / 4; ++i) seal << reinterpret_cast<const uint32_t*>(result)[i];
    return seal;
  }
};

}  // namespace k1b
