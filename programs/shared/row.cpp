#include "programs/shared/row.h"

#include <boost/algorithm/hex.hpp>

namespace k1b::client {

std::string to_hex(std::span<const uint8_t> bytes) {
  std::string text;
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(text));
  return text;
}

bool from_hex(std::string_view text, Bytes& bytes) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  bytes.resize(text.size() / 2 + 1);
  try {
    bytes.erase(boost::algorithm::unhex(text.begin(), text.end(), bytes.begin()), bytes.end());
    return true;
  } catch (const boost::algorithm::hex_decode_error&) {
    return false;
  }
}

}  // namespace k1b::client
