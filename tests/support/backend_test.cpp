#include "tests/support/backend_test.h"

#include <map>

#include "tests/support/ifma_twin.h"

namespace k1b::test {

bool has_stand_ins() { return StandIns::are_linked; }

void GpuTest::SetUp() {
  char name = 0;
  const k1b_status status = k1b_device_name(0, &name, 1);
  if (means_no_gpu(status)) GTEST_SKIP() << k1b_status_string(status);
}

void BackendTest::SetUp() {
  if (GetParam() == K1B_BACKEND_CUDA) GpuTest::SetUp();
  const k1b_engine engine = config_of(GetParam()).max_cpu_engine;
  if (engine != K1B_ENGINE_BEST && context().info().cpu_engine != engine) {
    ASSERT_EQ(context().info().cpu_faults, 0U);
    GTEST_SKIP() << "this CPU lacks " << k1b_engine_name(engine);
  }
}

// An engine that is wrong could hide behind its self-checks and libsecp256k1.
void BackendTest::TearDown() {
  if (GetParam() < kOnScalar) return;
  EXPECT_EQ(context().info().cpu_faults, 0U);
  EXPECT_EQ(GetParam() == kOnScalar ? k1batch::one_info().faults : 0, 0U);
}

k1b_config config_of(k1b_backend parameter) {
  if (parameter < kOnScalar) return k1batch::config_for(parameter);
  k1b_config config = k1batch::config_for(K1B_BACKEND_CPU);
  config.max_cpu_engine = std::array{K1B_ENGINE_SCALAR, K1B_ENGINE_AVX2, K1B_ENGINE_IFMA}.at(
      static_cast<size_t>(parameter - kOnScalar));
  return config;
}

std::string backend_name(const testing::TestParamInfo<k1b_backend>& each) {
  if (each.param < kOnScalar) return client::name_of_backend(each.param);
  return k1b_engine_name(config_of(each.param).max_cpu_engine);
}

const Context& BackendTest::context() {
  // Never destroyed: at exit, CUDA and the stand-in may be gone first.
  static auto& contexts = *new std::map<k1b_backend, Context>;
  const TwinOffered twin(GetParam() == kOnIfma);
  return contexts.try_emplace(GetParam(), config_of(GetParam())).first->second;
}

void BackendTest::expect_answers(Check kind, const std::vector<Row>& rows,
                                 const std::vector<Answer>& expected, k1b_high_s high_s) {
  ASSERT_FALSE(rows.empty());
  const auto expect_run = [&](size_t first, size_t count) {
    std::vector<Row> batch;
    for (size_t i = first; i < first + count; ++i) batch.push_back(rows[i % rows.size()]);
    const std::vector<Answer> found = answers_to(context(), kind, batch, high_s);
    for (size_t i = 0; i < count; ++i) {
      const size_t row = (first + i) % rows.size();
      ASSERT_EQ(found[i].valid, expected[row].valid)
          << name_of(kind) << " row " << row << " in a batch of " << count;
      ASSERT_TRUE(found[i] == expected[row])
          << "outputs of row " << row << " in a batch of " << count;
    }
  };
  const size_t small = context().info().small_batch_rows;
  if (small == 0) {
    expect_run(0, (rows.size() + 7) / 8 * 8);  // Whole vectors.
    if (GetParam() != kOnScalar && GetParam() != kOnIfma) return;
    for (size_t i = 0; i < rows.size() && !HasFatalFailure(); ++i) expect_run(i, 1);
    EXPECT_TRUE(GetParam() != kOnScalar || answers_alone(kind, rows, high_s) == expected);
    return;
  }
  // The sizes that take the paired kernels, and the spread ones.
  for (const size_t size : {small / 2, small}) {
    for (size_t first = 0; first < rows.size(); first += size) {
      expect_run(first, size == small ? size : std::min(size, rows.size() - first));
    }
  }

  // Schnorr rows make one call for each size of message, and each must be a large one.
  std::map<size_t, std::vector<size_t>> by_size;
  for (size_t i = 0; i < rows.size(); ++i) by_size[rows[i].message.size()].push_back(i);
  if (by_size.size() == 1) return expect_run(0, std::max(rows.size(), 2 * small));
  for (const auto& [size, indexes] : by_size) {
    std::vector<Row> alike;
    std::vector<Answer> theirs;
    for (const size_t i : indexes) {
      alike.push_back(rows[i]);
      theirs.push_back(expected[i]);
    }
    SCOPED_TRACE(testing::Message() << "among messages of " << size << " bytes");
    expect_answers(kind, alike, theirs, high_s);
  }
}

Sample Sample::repeated(size_t count) const {
  Sample longer(kind, 0);
  for (size_t i = 0; i < count; ++i) {
    longer.rows.push_back(rows[i % rows.size()]);
    longer.answers.push_back(answers[i % rows.size()]);
  }
  return longer;
}

}  // namespace k1b::test
