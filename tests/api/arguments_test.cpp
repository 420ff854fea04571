// Refused arguments, the config, and the small functions.
#include <set>

#include "tests/support/backend_test.h"

namespace k1b::test {
namespace {

// Good arguments for two rows of any kind, for a test to spoil.
class Arguments : public BackendTest {
 protected:
  k1b_status call(Check kind) {
    return client::call_on(use_context_ ? context().get() : nullptr, kind, count_, rows_, high_s_,
                           answers_);
  }

  void expect_refused(std::initializer_list<Check> kinds, k1b_status status) {
    for (const Check kind : kinds) {
      EXPECT_EQ(call(kind), status) << name_of(kind);
      EXPECT_EQ(out_, Bytes(256, 7)) << name_of(kind);
    }
  }

  Bytes in_ = Bytes(256, 1);
  Bytes out_ = Bytes(256, 7);
  k1b_in column_ = {in_.data(), 65};
  bool use_context_ = true;
  size_t count_ = 2;
  client::RowViews rows_ = {column_, column_, column_, column_, column_,
                            column_, column_, column_, column_, 32};
  k1b_high_s high_s_ = K1B_HIGH_S_ACCEPT;
  client::AnswerViews answers_ = {out_.data(), {&out_[2], 65}, {&out_[132], 20}};
};
K1B_ON_EACH_BACKEND(Arguments);

using enum Check;

TEST_P(Arguments, EachBadColumn) {
  using Views = client::RowViews;
  const auto spoil = [&](k1b_in Views::*column, std::initializer_list<Check> kinds) {
    rows_.*column = {nullptr, 65};
    expect_refused(kinds, K1B_ERROR_NULL_POINTER);
    for (const size_t stride : {SIZE_MAX, SIZE_MAX / 2, SIZE_MAX - 64}) {
      rows_.*column = {in_.data(), stride};
      expect_refused(kinds, K1B_ERROR_SIZE_OVERFLOW);
    }
    rows_.*column = column_;
  };
  spoil(&Views::digest, {kEcdsa, kRecover});
  spoil(&Views::signature, {kEcdsa, kRecover, kSchnorr});
  spoil(&Views::key, {kEcdsa, kSchnorr, kTweak});
  spoil(&Views::key_size, {kEcdsa});
  spoil(&Views::recovery_id, {kRecover});
  for (const auto column : {&Views::tweak, &Views::output_key, &Views::parity})
    spoil(column, {kTweak});
  spoil(&Views::message, {kSchnorr});
}

TEST_P(Arguments, NoContextOrNoVerdicts) {
  use_context_ = false;
  expect_refused({kEcdsa, kRecover, kSchnorr, kTweak}, K1B_ERROR_NULL_POINTER);
  use_context_ = true;
  answers_.valid = nullptr;
  expect_refused({kEcdsa, kRecover, kSchnorr, kTweak}, K1B_ERROR_NULL_POINTER);
}

TEST_P(Arguments, CountsThatOverflow) {
  for (const size_t count : {SIZE_MAX, SIZE_MAX / 65 + 2}) {
    count_ = count;
    expect_refused({kEcdsa, kRecover, kSchnorr, kTweak}, K1B_ERROR_SIZE_OVERFLOW);
  }
}

TEST_P(Arguments, OutputStrides) {
  answers_.key.stride = 64;
  expect_refused({kRecover}, K1B_ERROR_SHORT_STRIDE);
  answers_.key.stride = SIZE_MAX;
  expect_refused({kRecover}, K1B_ERROR_SIZE_OVERFLOW);
  answers_.key = {nullptr, 0};
  answers_.address.stride = 0;
  expect_refused({kRecover}, K1B_ERROR_SHORT_STRIDE);
}

TEST_P(Arguments, HighSHasNoDefault) {
  for (const k1b_high_s rule : {0, 3, -1}) {
    high_s_ = rule;
    expect_refused({kEcdsa, kRecover}, K1B_ERROR_HIGH_S_RULE);
  }
}

TEST_P(Arguments, MessageLimit) {
  rows_.message_size = K1B_MAX_MESSAGE_SIZE + 1;
  expect_refused({kSchnorr}, K1B_ERROR_MESSAGE_TOO_LONG);
  rows_.message_size = 0;
  rows_.message = {nullptr, 9};
  EXPECT_EQ(call(kSchnorr), K1B_OK);
}

TEST_P(Arguments, EmptyKeysNeedNoPointer) {
  std::array<uint32_t, 2> sizes = {0, 33};
  rows_.key = {nullptr, 65};
  rows_.key_size = {sizes.data(), sizeof sizes[0]};
  expect_refused({kEcdsa}, K1B_ERROR_NULL_POINTER);
  sizes[1] = 0;
  EXPECT_EQ(call(kEcdsa), K1B_OK);
  EXPECT_EQ(Bytes(out_.begin(), out_.begin() + 3), (Bytes{0, 0, 7}));
}

TEST_P(Arguments, NoRowsNeedNoPointers) {
  count_ = 0;
  rows_ = {};
  answers_ = {};
  for (const Check kind : kChecks) EXPECT_EQ(call(kind), K1B_OK);
}

TEST(Config, EachFieldOutOfRange) {
  const auto open = [](auto spoil) {
    k1b_config config = k1batch::config_for(K1B_BACKEND_CPU);
    spoil(config);
    auto* context = reinterpret_cast<k1b_context*>(&config);
    const k1b_status status = k1b_open(&config, &context);
    EXPECT_EQ(context, nullptr);
    return status;
  };
  EXPECT_EQ(open([](k1b_config& c) { c = {}; }), K1B_ERROR_BAD_CONFIG);
  EXPECT_EQ(open([](k1b_config& c) { c.size = SIZE_MAX; }), K1B_ERROR_BAD_CONFIG);
  EXPECT_EQ(open([](k1b_config& c) { c.backend = 4; }), K1B_ERROR_BAD_CONFIG);
  EXPECT_EQ(open([](k1b_config& c) { c.max_cpu_engine = 5; }), K1B_ERROR_BAD_CONFIG);
  EXPECT_EQ(open([](k1b_config& c) { c.device = -1; }), K1B_ERROR_BAD_CONFIG);
  EXPECT_EQ(open([](k1b_config& c) { c.threads = K1B_MAX_THREADS + 1; }), K1B_ERROR_BAD_CONFIG);
  EXPECT_EQ(open([](k1b_config& c) { c.timeout_ms = 0; }), K1B_ERROR_BAD_CONFIG);
  EXPECT_EQ(open([](k1b_config& c) { c.max_device_memory = 1 << 20; }), K1B_ERROR_BAD_CONFIG);
  EXPECT_EQ(k1b_open(nullptr, nullptr), K1B_ERROR_NULL_POINTER);
}

TEST(Config, FromANewerHeader) {
  struct {
    k1b_config config;
    uint64_t later;
  } grown = {{}, 7};
  k1b_config_init(&grown.config, sizeof grown);
  grown.config.backend = K1B_BACKEND_CPU;
  grown.config.threads = 3;
  EXPECT_EQ(Context(grown.config).info().threads, 3U);
  grown.later = 1;
  k1b_context* context = nullptr;
  EXPECT_EQ(k1b_open(&grown.config, &context), K1B_ERROR_BAD_CONFIG);
}

TEST(Config, FromAnOlderHeader) {
  k1b_config config = k1batch::config_for(K1B_BACKEND_CPU);
  const k1b_engine best = Context(config).info().cpu_engine;
  config.max_cpu_engine = K1B_ENGINE_SCALAR;
  EXPECT_EQ(Context(config).info().cpu_engine, K1B_ENGINE_SCALAR);
  config.size = offsetof(k1b_config, max_cpu_engine);
  EXPECT_EQ(Context(config).info().cpu_engine, best);
}

TEST(Config, NullMeansTheDefaults) {
  k1b_context* context = nullptr;
  ASSERT_EQ(k1b_open(nullptr, &context), K1B_OK);
  k1b_info info;
  info.threads = 0;
  ASSERT_EQ(k1b_get_info(context, &info, offsetof(k1b_info, threads)), K1B_OK);
  EXPECT_EQ(info.threads, 0U);  // Past the size given.
  EXPECT_EQ(info.backend == K1B_BACKEND_CUDA, info.device_status == K1B_OK);
  k1b_close(context);
  k1b_close(nullptr);
}

TEST(Config, ADeviceThatIsNotThere) {
  k1b_config config = k1batch::config_for(K1B_BACKEND_CUDA);
  config.device = 999;
  k1b_context* context = nullptr;
  EXPECT_TRUE(means_no_gpu(k1b_open(&config, &context)));
}

TEST(Statuses, EachHasItsOwnSentence) {
  std::multiset<std::string> sentences;
  for (k1b_status status = 0; status < 100; ++status) sentences.insert(k1b_status_string(status));
  EXPECT_EQ(sentences.erase(k1b_status_string(-1)), 100U - 35);
  EXPECT_EQ(std::set(sentences.begin(), sentences.end()).size(), 35U);
  EXPECT_STREQ(k1b_version(), K1B_VERSION);
}

}  // namespace
}  // namespace k1b::test
