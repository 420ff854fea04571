#include "bench/rival.h"

#include <secp256k1_recovery.h>

#include <bit>

#include "bench/timing.h"
#include "lib/base/stopwatch.h"
#include "math/hash/keccak.h"
#include "programs/generator/oracles.h"

namespace k1b::bench {
namespace {

// The oracle's own Keccak is written to be plain, and would flatter this library.
bool recovers_as(const client::Row& row, const client::Answer& answer) {
  const secp256k1_context* context = secp256k1_context_static;
  secp256k1_ecdsa_recoverable_signature signature;
  secp256k1_pubkey key;
  if (row.recovery_id > 3 ||
      secp256k1_ecdsa_recoverable_signature_parse_compact(context, &signature, row.signature.data(),
                                                          row.recovery_id) == 0 ||
      secp256k1_ecdsa_recover(context, &key, &signature, row.digest.data()) == 0)
    return answer.valid == 0;
  uint8_t bytes[65];
  size_t size = sizeof bytes;
  secp256k1_ec_pubkey_serialize(context, bytes, &size, &key, SECP256K1_EC_UNCOMPRESSED);
  Bytes32 xy[2];
  std::memcpy(xy, bytes + 1, sizeof xy);
  return std::bit_cast<decltype(answer.address)>(ethereum_address(xy[0], xy[1])) == answer.address;
}

}  // namespace

double time_libsecp256k1(const Workload& workload, size_t first, size_t count) {
  const Stopwatch stopwatch;
  for (size_t i = first; i < first + count; ++i) {
    expect(workload.kind == Check::kRecover
               ? recovers_as(workload.rows[i], workload.answers[i])
               : vectors::ask_libsecp256k1(workload.kind, workload.rows[i]).valid ==
                     workload.answers[i].valid);
  }
  return stopwatch.seconds();
}

}  // namespace k1b::bench
