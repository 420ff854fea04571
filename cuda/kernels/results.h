// What comes back from the device.
#pragma once

#include "cuda/checks/outcome.h"
#include "cuda/checks/rows.h"
#include "cuda/hash/keccak.h"

namespace k1b {

// 24 bits of the row's final ticket, 6 of its outcome, and 2 of its detours.
struct Verdict {
  uint32_t word;

  static K1B_INLINE Verdict of(Ticket ticket, Outcome outcome, Detours detours) {
    return {ticket << 8 | static_cast<uint32_t>(outcome) << 2 | (detours.square_root ? 2U : 0U) |
            (detours.redone ? 1U : 0U)};
  }
  K1B_INLINE bool bears(Ticket ticket) const { return (word & ~0xffU) == ticket << 8; }
  K1B_INLINE Outcome outcome() const { return Outcome{word >> 2 & 0x3f}; }
  K1B_INLINE Detours detours() const { return {(word & 1) != 0, (word & 2) != 0}; }
};

// A row's result is its verdict, then the key's x and y, then the address, as far as it has them.
// Only recovery writes those two.
struct ResultFormat {
  bool has_key = false;
  bool has_address = false;

  K1B_INLINE constexpr uint32_t address_offset() const {
    return sizeof(Verdict) + (has_key ? 2 * sizeof(Bytes32) : 0);
  }
  K1B_INLINE constexpr uint32_t size() const {
    return address_offset() + (has_address ? uint32_t{sizeof(Address)} : 0);
  }
};

}  // namespace k1b
