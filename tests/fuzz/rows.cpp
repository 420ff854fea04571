// The row functions, through every set of kernels and each of the CPU's engines, against
// libsecp256k1.
//
// Blind bytes are almost never a valid row. So an input picks a constructed row, by family and
// seed, and the rest of it is XORed over that row.
#include <cstring>

#include "programs/generator/constructed.h"
#include "programs/shared/calls.h"
#include "tests/support/ifma_twin.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace k1b;
  const auto open = [](k1b_backend backend, k1b_engine engine) {
    const test::TwinOffered twin;
    k1b_config config = k1batch::config_for(backend);
    config.threads = 1;
    config.max_cpu_engine = engine;
    return new k1batch::Context(config);
  };
  static const k1batch::Context& context = *open(K1B_BACKEND_CUDA, K1B_ENGINE_BEST);
  static const std::array on_cpu = {open(K1B_BACKEND_CPU, K1B_ENGINE_SCALAR),
                                    open(K1B_BACKEND_CPU, K1B_ENGINE_AVX2),
                                    open(K1B_BACKEND_CPU, K1B_ENGINE_IFMA)};
  constexpr size_t kHeader = 6;
  if (size < kHeader) return 0;
  const vectors::Family& family = vectors::families()[data[0] % vectors::families().size()];
  const k1b_high_s high_s = data[1] % 2 == 0 ? K1B_HIGH_S_ACCEPT : K1B_HIGH_S_REJECT;
  uint32_t seed = 0;
  std::memcpy(&seed, data + 2, sizeof seed);
  vectors::Random random(seed);
  client::Row row = family.make(random);
  size_t at = kHeader;
  for (const auto field : std::array<std::span<uint8_t>, 8>{{{&row.recovery_id, 1},
                                                             {&row.parity, 1},
                                                             row.signature,
                                                             row.key,
                                                             row.digest,
                                                             row.tweak,
                                                             row.output_key,
                                                             row.message}}) {
    for (size_t i = 0; i < field.size() && at < size; ++i) field[i] ^= data[at++];
  }

  const client::Answer expected = vectors::ask_libsecp256k1(family.kind, row, high_s);
  client::Row filler = row;  // Refused at once, and only there to make the batch a large one.
  filler.signature.fill(0xff);
  filler.output_key.fill(0xff);
  const auto expect_among = [&](const k1batch::Context& judge, size_t count) {
    std::vector<client::Row> rows(count, filler);
    rows[0] = row;
    if (client::answers_to(judge, family.kind, rows, high_s)[0] != expected) std::abort();
  };
  const size_t small = context.info().small_batch_rows;
  for (const size_t count : {size_t{1}, small, 2 * small}) expect_among(context, count);
  for (const k1batch::Context* each : on_cpu) {
    for (const size_t count : {size_t{1}, size_t{8}}) expect_among(*each, count);
    if (each->info().cpu_faults != 0) std::abort();
  }
  if (client::answers_alone(family.kind, {&row, 1}, high_s)[0] != expected ||
      k1batch::one_info().faults != 0)
    std::abort();
  return 0;
}

// Opens the contexts before the fuzzer's time starts.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const uint8_t first[8] = {};
  return LLVMFuzzerTestOneInput(first, sizeof first);
}
