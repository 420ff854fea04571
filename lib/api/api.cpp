// The C entry points: they check arguments, and let no exception out.
#include <algorithm>

#include "lib/api/entry.h"
#include "lib/context/context.h"
#include "lib/request/columns.h"

namespace {

using k1b::Arguments;
using k1b::Check;
using k1b::deref;
using k1b::enter;
using k1b::require;

// Writes a struct to a caller whose header may be older or newer than the library.
template <class Struct>
void write_sized(const Struct& value, void* destination, size_t size) {
  std::memset(destination, 0, size);
  std::memcpy(destination, &value, std::min(size, sizeof value));
}

k1b_config default_config(size_t size) {
  return {size, K1B_BACKEND_AUTO, 0, 0, 10'000, uint64_t{1} << 30, 0};
}

k1b_config checked(const k1b_config* config) {
  if (config == nullptr) return default_config(sizeof *config);
  // A version that adds a field must still take this size, and give that field its default.
  require(config->size >= sizeof *config && config->size <= 4096, K1B_ERROR_BAD_CONFIG);
  // Fields from a newer header must be as k1b_config_init left them.
  const auto* bytes = reinterpret_cast<const uint8_t*>(config);
  require(std::all_of(bytes + sizeof *config, bytes + config->size,
                      [](uint8_t byte) { return byte == 0; }) &&
              config->backend >= K1B_BACKEND_AUTO && config->backend <= K1B_BACKEND_CPU &&
              config->device >= 0 && config->threads <= K1B_MAX_THREADS && config->timeout_ms > 0 &&
              config->max_device_memory >= K1B_MIN_DEVICE_MEMORY,
          K1B_ERROR_BAD_CONFIG);
  return *config;
}

template <class Inputs>
void run(k1b_context* context, size_t count, const k1b::Rules& rules, const Inputs& inputs,
         const k1b::Outputs& outputs) {
  const k1b::ColumnsOf<Inputs> columns(inputs);
  deref(context).run({count, rules, columns, outputs});
}

}  // namespace

const char* k1b_version(void) { return K1B_VERSION; }

void k1b_config_init(k1b_config* config, size_t size) {
  if (config != nullptr) write_sized(default_config(size), config, size);
}

k1b_status k1b_open(const k1b_config* config, k1b_context** context) {
  return enter([&] {
    deref(context) = nullptr;
    *context = new k1b_context(checked(config));
  });
}

void k1b_close(k1b_context* context) {
  enter([&] {
    if (context != nullptr && !context->is_inherited()) delete context;
  });
}

k1b_status k1b_self_test(k1b_context* context) {
  return enter([&] { deref(context).self_test(); });
}

k1b_status k1b_get_info(const k1b_context* context, k1b_info* info, size_t size) {
  return enter([&] { write_sized(deref(context).info(), &deref(info), size); });
}

k1b_status k1b_device_name(int32_t device, char* name, size_t size) {
  return enter([&] {
    require(name != nullptr, K1B_ERROR_NULL_POINTER);
    const std::string found = k1b::device_name(device);
    if (size > 0) name[found.copy(name, size - 1)] = '\0';
  });
}

k1b_status k1b_ecdsa_verify(k1b_context* context, size_t count, k1b_in digest32, k1b_in signature64,
                            k1b_in pubkey, k1b_in pubkey_size, k1b_high_s high_s, uint8_t* valid) {
  return enter([&] {
    const Arguments check(count);
    run(context, count, {.check = Check::kEcdsa, .reject_high_s = Arguments::rejects(high_s)},
        k1b::EcdsaInputs{check.input(digest32, 32), check.input(signature64, 64),
                         check.keys(pubkey, pubkey_size), pubkey_size},
        {check.verdicts(valid)});
  });
}

k1b_status k1b_ecdsa_recover(k1b_context* context, size_t count, k1b_in digest32,
                             k1b_in signature64, k1b_in recovery_id, k1b_high_s high_s,
                             k1b_out pubkey65, k1b_out address20, uint8_t* valid) {
  return enter([&] {
    const Arguments check(count);
    run(context, count, {.check = Check::kRecover, .reject_high_s = Arguments::rejects(high_s)},
        k1b::RecoverInputs{check.input(digest32, 32), check.input(signature64, 64),
                           check.input(recovery_id, 1)},
        {check.verdicts(valid), check.optional_output(pubkey65, 65),
         check.optional_output(address20, 20)});
  });
}

k1b_status k1b_schnorr_verify(k1b_context* context, size_t count, k1b_in message,
                              size_t message_size, k1b_in signature64, k1b_in pubkey32,
                              uint8_t* valid) {
  return enter([&] {
    require(message_size <= K1B_MAX_MESSAGE_SIZE, K1B_ERROR_MESSAGE_TOO_LONG);
    const Arguments check(count);
    run(context, count,
        {.check = Check::kSchnorr, .message_size = static_cast<uint32_t>(message_size)},
        k1b::SchnorrInputs{check.input(message, message_size), message_size,
                           check.input(signature64, 64), check.input(pubkey32, 32)},
        {check.verdicts(valid)});
  });
}

k1b_status k1b_tweak_check(k1b_context* context, size_t count, k1b_in internal_key32,
                           k1b_in tweak32, k1b_in output_key32, k1b_in parity, uint8_t* valid) {
  return enter([&] {
    const Arguments check(count);
    run(context, count, {.check = Check::kTweak},
        k1b::TweakInputs{check.input(internal_key32, 32), check.input(tweak32, 32),
                         check.input(output_key32, 32), check.input(parity, 1)},
        {check.verdicts(valid)});
  });
}
