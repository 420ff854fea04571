// The C entry points that take columns, and return with the verdicts. They throw nothing, so they
// need no memory.
#include "lib/api/arguments.h"
#include "lib/api/entry.h"
#include "lib/context/context.h"
#include "lib/request/columns.h"

namespace {

using k1b::Arguments;
using k1b::ColumnRows;

k1b_status run(k1b_context* context, Arguments& check, const k1b::Work& work) {
  check.expect(context != nullptr, K1B_ERROR_NULL_POINTER);
  if (check.refusal() != K1B_OK) return check.refusal();
  const k1b::Visit visit;
  return context->run(work).status;
}

}  // namespace

k1b_status k1b_ecdsa_verify(k1b_context* context, size_t count, k1b_in digest32, k1b_in signature64,
                            k1b_in pubkey, k1b_in pubkey_size, k1b_high_s high_s, uint8_t* valid) {
  Arguments check(count);
  const ColumnRows rows(k1b::EcdsaColumns{check.input(digest32, 32), check.input(signature64, 64),
                                          pubkey, check.key_sizes(pubkey, pubkey_size),
                                          check.rejects(high_s)});
  return run(context, check, {&rows, count, {check.verdicts(valid)}});
}

k1b_status k1b_ecdsa_recover(k1b_context* context, size_t count, k1b_in digest32,
                             k1b_in signature64, k1b_in recovery_id, k1b_high_s high_s,
                             k1b_out pubkey65, k1b_out address20, uint8_t* valid) {
  Arguments check(count);
  const ColumnRows rows(k1b::RecoverColumns{check.input(digest32, 32), check.input(signature64, 64),
                                            check.input(recovery_id, 1), check.rejects(high_s)});
  const k1b::Outputs outputs = {check.verdicts(valid), check.optional_output(pubkey65, 65),
                                check.optional_output(address20, 20)};
  return run(context, check, {&rows, count, outputs});
}

k1b_status k1b_schnorr_verify(k1b_context* context, size_t count, k1b_in message,
                              size_t message_size, k1b_in signature64, k1b_in pubkey32,
                              uint8_t* valid) {
  Arguments check(count);
  check.expect(message_size <= K1B_MAX_MESSAGE_SIZE, K1B_ERROR_MESSAGE_TOO_LONG);
  const ColumnRows rows(k1b::SchnorrColumns{check.input(message, message_size), message_size,
                                            check.input(signature64, 64),
                                            check.input(pubkey32, 32)});
  return run(context, check, {&rows, count, {check.verdicts(valid)}});
}

k1b_status k1b_schnorr_verify_messages(k1b_context* context, size_t count,
                                       const k1b_bytes* messages, k1b_in signature64,
                                       k1b_in pubkey32, uint8_t* valid) {
  Arguments check(count);
  const ColumnRows rows(k1b::MessageColumns{check.messages(messages), check.input(signature64, 64),
                                            check.input(pubkey32, 32)});
  return run(context, check, {&rows, count, {check.verdicts(valid)}});
}

k1b_status k1b_tweak_check(k1b_context* context, size_t count, k1b_in internal_key32,
                           k1b_in tweak32, k1b_in output_key32, k1b_in parity, uint8_t* valid) {
  Arguments check(count);
  const ColumnRows rows(k1b::TweakColumns{check.input(internal_key32, 32), check.input(tweak32, 32),
                                          check.input(output_key32, 32), check.input(parity, 1)});
  return run(context, check, {&rows, count, {check.verdicts(valid)}});
}
