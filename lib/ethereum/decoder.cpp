#include "lib/ethereum/decoder.h"

#include <cstring>

#include "lib/ethereum/authorization.h"
#include "math/ethereum/transaction.h"
#include "math/integers/scalar.h"

namespace k1b::ethereum {

Rules Rules::for_transactions(uint64_t chain_id, bool reject_high_s) {
  return {parse_transaction, chain_id, reject_high_s};
}

Rules Rules::for_authorizations(uint64_t chain_id) { return {parse_authorization, chain_id, true}; }

k1b_reason Rules::reason_against(Bytes bytes) const {
  Signed parts;
  const k1b_reason reason = parse(bytes, chain_id, parts);
  if (reason != K1B_REASON_NONE) return reason;
  const U256 s = widened(parts.s).value();
  const bool is_too_high = reject_high_s && s < group_order() && is_high(s);
  return is_too_high ? K1B_REASON_HIGH_S : K1B_REASON_BAD_SIGNATURE;
}

void Decoder::fill(RecoverRow& row, const Rules& rules, Bytes bytes) {
  Signed parts;
  row.digest = {};
  if (rules.parse(bytes, rules.chain_id, parts) == K1B_REASON_NONE)
    hasher_.add(parts.payload, &row.digest);
  parts.put_signature(row);
}

void Decoder::pack(void* destination, const Rules& rules, Bytes bytes) {
  auto& row = *static_cast<RecoverRow*>(destination);
  row.header = {0, Check::kRecover, rules.reject_high_s};
  fill(row, rules, bytes);
}

void Decoder::decode(uint8_t* packed, Bytes transaction) {
  TransactionRow given = {};
  std::memcpy(&given, packed, sizeof given);
  pack(packed, Rules::for_transactions(given.chain_id, given.header.reject_high_s), transaction);
}

}  // namespace k1b::ethereum
