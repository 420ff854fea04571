// Tests of the C API, run on each backend. They are linked twice: to the library, where the CUDA
// ones skip without a GPU, and to the stand-in.
#pragma once

#include <gtest/gtest.h>

#include "programs/generator/oracles.h"
#include "programs/shared/calls.h"

namespace k1b::test {

using client::add_row;
using client::Answer;
using client::answer_of;
using client::answers_alone;
using client::answers_to;
using client::Bytes;
using client::Row;
using client::senders_of;
using k1batch::Batch;
using k1batch::Context;

// Whether the status says that this machine or build has no GPU, as opposed to a broken one.
inline bool means_no_gpu(k1b_status status) {
  return status == K1B_ERROR_NO_DRIVER || status == K1B_ERROR_NO_DEVICE ||
         status == K1B_ERROR_BUILT_WITHOUT_CUDA;
}

inline bool is_stand_in(const Context& context) {
  return context.info().device_name == std::string_view("stand-in");
}

// Whether this program is the host build. It does not start CUDA.
bool has_stand_ins();

#ifdef K1B_SANITIZED
constexpr bool kSanitized = true;
#else
constexpr bool kSanitized = false;
#endif

// Beside the real backends, a test's parameter may be the CPU backend with one engine. Those skip
// on a CPU that lacks it, unless a twin is linked in its place.
constexpr k1b_backend kOnScalar = 4;
constexpr k1b_backend kOnAvx2 = 5;
constexpr k1b_backend kOnIfma = 6;
k1b_config config_of(k1b_backend parameter);

// Skips without a GPU.
class GpuTest : public testing::Test {
 protected:
  void SetUp() override;
};

class BackendTest : public GpuTest, public testing::WithParamInterface<k1b_backend> {
 protected:
  void SetUp() override;
  void TearDown() override;

  // One context for all tests of the backend.
  static const Context& context();

  // Expects these answers on each of the backend's paths: from the kernels for small batches and
  // for large ones, or from rows together and alone. The scalar engine's tests also make one-row
  // calls.
  static void expect_answers(Check kind, const std::vector<Row>& rows,
                             const std::vector<Answer>& expected,
                             k1b_high_s high_s = K1B_HIGH_S_ACCEPT);
  static void expect_libsecp256k1s_answers(Check kind, const std::vector<Row>& rows,
                                           k1b_high_s high_s = K1B_HIGH_S_ACCEPT);
};

std::string backend_name(const testing::TestParamInfo<k1b_backend>& each);

#define K1B_ON_EACH_BACKEND(Suite)                                                        \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(K1B_BACKEND_CPU, K1B_BACKEND_CUDA), \
                           backend_name)

// For the tests of verdicts.
#define K1B_ON_EACH_ENGINE(Suite)                                                            \
  INSTANTIATE_TEST_SUITE_P(                                                                  \
      On, Suite,                                                                             \
      testing::Values(K1B_BACKEND_REFERENCE, kOnScalar, kOnAvx2, kOnIfma, K1B_BACKEND_CUDA), \
      backend_name)

// Runs `work` in a forked child, and expects its expectations to hold there.
void expect_in_child(const std::function<void()>& work);

// Signed rows, of which every third is corrupted, and libsecp256k1's answers.
struct Sample {
  Sample(Check its_kind, size_t count, uint64_t seed = 1);

  // The same rows over and over.
  Sample repeated(size_t count) const;

  Check kind;
  std::vector<Row> rows;
  std::vector<Answer> answers;
};

}  // namespace k1b::test
