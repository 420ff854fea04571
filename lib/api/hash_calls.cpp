// The C entry points that only hash. They throw nothing, so they need no memory.
#include "lib/api/arguments.h"
#include "lib/api/entry.h"
#include "lib/context/context.h"
#include "lib/ethereum/hasher.h"
#include "math/ethereum/transaction.h"

namespace k1b::ethereum {
namespace {

Payload whole(Bytes bytes) { return {{}, bytes, {}}; }

// A blob transaction's hash is that of its type and the list of its fields.
Payload without_sidecar(Bytes bytes) {
  if (bytes.size == 0 || bytes.data[0] != kEip4844) return whole(bytes);
  Payload payload = whole(after(bytes, 1));
  if (!open_list(payload.body) || !starts_with_list(payload.body) || !drop_sidecar(payload.body))
    return whole(bytes);
  payload.head.put_byte(kEip4844);
  payload.head.put_list_header(payload.body.size);
  return payload;
}

// Waking a thread is worth it for so many blocks.
Grain grain_for(const Bytes* items, size_t count, size_t width) {
  constexpr size_t kBlocks = 256;
  const size_t sampled = std::min<size_t>(count, 64);
  size_t blocks = 0;
  for (size_t i = 0; i < sampled; ++i)
    blocks += 1 + items[i * (count / sampled)].size / kKeccakRate;
  const size_t least = std::max(kBlocks * sampled / blocks, width);
  return {least, 16 * least};
}

k1b_status hash_each(k1b_context* context, size_t count, const Bytes* items, k1b_out digest32,
                     Payload (*payload_of)(Bytes)) {
  const Visit visit;
  if (context == nullptr) return K1B_ERROR_NULL_POINTER;
  Arguments check(count, context->helpers());
  check.expect(digest32.base != nullptr || count == 0, K1B_ERROR_NULL_POINTER);
  check.optional_output(digest32, 32);
  check.scattered_input(items);
  if (check.refusal() != K1B_OK || count == 0) return check.refusal();
  const size_t width = context->hash_width();
  const auto hash_slice = [&](size_t first, size_t last) {
    Hasher hasher(width);
    for (size_t i = first; i < last; ++i) {
      __builtin_prefetch(items[std::min(i + 8, last - 1)].data);
      hasher.add(payload_of(items[i]), static_cast<uint8_t*>(digest32.base) + i * digest32.stride);
    }
    hasher.finish();
  };
  with_enough_stack(
      [&] { for_slices(context->helpers(), count, grain_for(items, count, width), hash_slice); });
  return K1B_OK;
}

}  // namespace
}  // namespace k1b::ethereum

k1b_status k1b_keccak256(k1b_context* context, size_t count, const k1b_bytes* items,
                         k1b_out digest32) {
  return k1b::ethereum::hash_each(context, count, items, digest32, k1b::ethereum::whole);
}

k1b_status k1b_ethereum_hashes(k1b_context* context, size_t count, const k1b_bytes* transactions,
                               k1b_out hash32) {
  return k1b::ethereum::hash_each(context, count, transactions, hash32,
                                  k1b::ethereum::without_sidecar);
}
