// The C entry points that take one row, and no context. They throw nothing, reach no cancellation
// point and use no floating point, so they need nothing around their work.
#include "lib/api/arguments.h"
#include "lib/api/entry.h"
#include "lib/context/own_engine.h"

namespace {

constinit k1b::OwnEngine own_engine;

// The checks on one row's arguments, and then the row.
class Call : public k1b::Arguments {
 public:
  Call(std::initializer_list<const void*> required) : Arguments(1) {
    for (const void* each : required) expect(each != nullptr, K1B_ERROR_NULL_POINTER);
  }

  // Calls pack(destination), unless an argument was refused.
  template <class Pack>
  k1b_status run(const k1b::Outputs& outputs, const uint8_t* message, Pack pack) const {
    if (refusal() != K1B_OK) return refusal();
    alignas(16) uint8_t packed[k1b::kMaxRowSize];
    pack(packed);
    k1b::cpu::Result result;
    const k1b_status status = own_engine.judge({packed, message, outputs.wants_address()}, result);
    status == K1B_OK ? k1b::deliver(result, outputs, 0) : outputs.reject(0);
    return status;
  }
};

}  // namespace

k1b_status k1b_ecdsa_verify_one(const uint8_t* digest32, const uint8_t* signature64,
                                const uint8_t* pubkey, size_t pubkey_size, k1b_high_s high_s,
                                uint8_t* valid) {
  Call call = {digest32, signature64, valid};
  call.expect(pubkey != nullptr || pubkey_size == 0, K1B_ERROR_NULL_POINTER);
  const bool reject = call.rejects(high_s);
  return call.run({valid}, nullptr, [&](uint8_t* packed) {
    k1b::pack_ecdsa(packed, digest32, signature64, pubkey, pubkey_size, reject);
  });
}

k1b_status k1b_ecdsa_recover_one(const uint8_t* digest32, const uint8_t* signature64,
                                 uint8_t recovery_id, k1b_high_s high_s, uint8_t* pubkey65,
                                 uint8_t* address20, uint8_t* valid) {
  Call call = {digest32, signature64, valid};
  const bool reject = call.rejects(high_s);
  return call.run({valid, {pubkey65, 0}, {address20, 0}}, nullptr, [&](uint8_t* packed) {
    k1b::pack_recover(packed, digest32, signature64, recovery_id, reject);
  });
}

k1b_status k1b_schnorr_verify_one(const uint8_t* message, size_t message_size,
                                  const uint8_t* signature64, const uint8_t* pubkey32,
                                  uint8_t* valid) {
  Call call = {signature64, pubkey32, valid};
  call.expect(message_size <= K1B_MAX_MESSAGE_SIZE, K1B_ERROR_MESSAGE_TOO_LONG);
  call.expect(message != nullptr || message_size == 0, K1B_ERROR_NULL_POINTER);
  return call.run({valid}, message, [&](uint8_t* packed) {
    k1b::pack_schnorr(packed, message, message_size, signature64, pubkey32);
  });
}

k1b_status k1b_tweak_check_one(const uint8_t* internal_key32, const uint8_t* tweak32,
                               const uint8_t* output_key32, uint8_t parity, uint8_t* valid) {
  const Call call = {internal_key32, tweak32, output_key32, valid};
  return call.run({valid}, nullptr, [&](uint8_t* packed) {
    k1b::pack_tweak(packed, internal_key32, tweak32, output_key32, parity);
  });
}

k1b_status k1b_get_one_info(k1b_one_info* info, size_t size) {
  if (info == nullptr) return K1B_ERROR_NULL_POINTER;
  k1b::write_sized(own_engine.info(), info, size);
  return K1B_OK;
}
