// A row of any of the four checks, as the programs in this repository hold it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "math/checks/check.h"

namespace k1b {

constexpr const char* name_of(Check kind) {
  return std::array{"ecdsa", "recover", "schnorr", "tweak"}.at(static_cast<size_t>(kind));
}

}  // namespace k1b

namespace k1b::client {

using Bytes = std::vector<uint8_t>;

// Each check uses the fields that its C call takes.
struct Row {
  std::array<uint8_t, 32> digest{};
  std::array<uint8_t, 64> signature{};
  std::array<uint8_t, 65> key{};  // An x-only key is the first 32 bytes.
  uint8_t recovery_id = 0;
  uint8_t parity = 0;
  uint32_t key_size = 0;
  std::array<uint8_t, 32> tweak{};
  std::array<uint8_t, 32> output_key{};
  Bytes message{};
};

// The key and the address are zeros, except for a valid recovery.
struct Answer {
  uint8_t valid = 0;
  std::array<uint8_t, 65> key{};
  std::array<uint8_t, 20> address{};

  bool operator==(const Answer&) const = default;
};

// In lower case.
std::string to_hex(std::span<const uint8_t> bytes);
void append_hex(std::span<const uint8_t> bytes, std::string& text);

// Takes either case, and 0x or PostgreSQL's \x before it. Returns false if the text is not whole
// bytes of hex.
bool from_hex(std::string_view text, Bytes& bytes);

}  // namespace k1b::client
