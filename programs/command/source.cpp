#include "programs/command/source.h"

#include <algorithm>

namespace k1b::cli {

std::unique_ptr<Source> open_source(Lines& lines, const ReadOptions& options) {
  return lines.peek() == '{' ? open_wycheproof(lines) : open_table(lines, options);
}

std::string as_text(Check kind, const client::Answer& answer) {
  if (answer.valid == 0) return "0";
  return kind == Check::kRecover ? client::to_hex(answer.address) : "1";
}

void set_key(client::Row& row, const client::Bytes& key) {
  row.key_size = static_cast<uint32_t>(key.size());
  std::copy_n(key.begin(), std::min(key.size(), row.key.size()), row.key.begin());
}

bool set_signature(client::Row& row, const client::Bytes& signature, Encoding encoding) {
  if (encoding != Encoding::kCompact) {
    const auto parse =
        encoding == Encoding::kDer ? k1b_signature_from_der : k1b_signature_from_der_lax;
    return parse(signature.data(), signature.size(), row.signature.data()) != 0;
  }
  // All ones is out of range for ECDSA and for BIP-340.
  row.signature.fill(0xff);
  if (signature.size() != row.signature.size()) return false;
  std::copy(signature.begin(), signature.end(), row.signature.begin());
  return true;
}

}  // namespace k1b::cli
