// Which thread runs which phase of which row. Threads meet only through the jobs, and only from one
// step to the next, so a loop over run_step on the host is a faithful twin of a kernel.
#pragma once

#include <cstddef>

#include "cuda/kernels/launch.h"

namespace k1b {

template <class Row>
K1B_INLINE void start_job(const Batch& batch, uint32_t index) {
  const Row& row = *reinterpret_cast<const Row*>(batch.rows + size_t{index} * batch.row_size);
  Job& job = batch.jobs[index];
  job.ticket = row.ticket + 1;
  job.detoured = 0;
  job.state = pose(row, batch.rules, job.problem) ? State::kPending : State::kRejected;
}

template <class T, class Value>
K1B_INLINE void invert_group(const Batch& batch, uint32_t index, Value value) {
  const uint32_t first = index * batch.group;
  const uint32_t count = batch.count - first < batch.group ? batch.count - first : batch.group;
  invert_together<T>(batch.jobs + first, count, value);
  for (uint32_t i = first; i < first + count; ++i) ++batch.jobs[i].ticket;
}

template <int N>
K1B_INLINE void put_words(uint8_t* destination, const uint32_t (&words)[N]) {
  K1B_UNROLL
  for (int i = 0; i < N; ++i) reinterpret_cast<uint32_t*>(destination)[i] = words[i];
}

K1B_INLINE void write_result(const Batch& batch, uint32_t index) {
  const Job& job = batch.jobs[index];
  const Rules& rules = batch.rules;
  uint8_t* result = batch.results + size_t{index} * result_size(rules);
  bool valid = job.state != State::kRejected;
  if (rules.check == Check::kRecover) {
    Bytes32 x = {};
    Bytes32 y = {};
    if (valid) {
      x = Bytes32::from(canonical(job.quotients.first * job.quotients.denominator));
      y = Bytes32::from(canonical(job.quotients.second * job.quotients.denominator));
    }
    if (rules.want_key) {
      put_words(result + sizeof(Verdict), x.raw);
      put_words(result + sizeof(Verdict) + sizeof x, y.raw);
    }
    if (rules.want_address) put_words(result + address_offset(rules), ethereum_address(x, y).raw);
  } else if (job.state == State::kPending) {
    valid = meets_goal(job.problem, job.quotients);
  }
  put_words(result, {Verdict::of(job.ticket + 1, job.detoured != 0, valid).word});
}

// Where the spread plan cuts the digits. The high part has all 126 doublings and few additions, and
// takes about as long as the low part.
constexpr int kSpreadCut = 31;

// The steps that only pending jobs take.
template <Step S>
K1B_INLINE void advance(const Batch& batch, Job& job, [[maybe_unused]] uint32_t role) {
  if constexpr (S == Step::kMultiply) {
    if (divides(batch.rules.check)) job.divide_scalars();
    recode(job.problem.a, job.digits);
    job.tabulate_key();
    job.multiply_key(0, 0, kDigitCount);
    job.multiply_generator(batch.generator);
    job.conclude();
  } else if constexpr (S == Step::kAddTweak) {
    job.key_part[0] = Jacobian<>::from(stand_in_for(job.problem.x));
    job.multiply_generator(batch.generator);
    job.conclude();
  } else if constexpr (S == Step::kSpreadPrepare) {
    if (role == kTableRole) return job.tabulate_key();
    if (divides(batch.rules.check)) {
      job.problem.divisor = inverse(job.problem.divisor);
      job.divide_scalars();
    }
    recode(job.problem.a, job.digits);
  } else if constexpr (S == Step::kSpreadMultiply) {
    if (role == kRootRole) {
      job.y = y_candidate(job.problem);
    } else if (role == kGeneratorRole) {
      job.multiply_generator(batch.generator);
    } else {
      const bool high = role == kHighRole;
      job.multiply_key(high ? 1 : 0, high ? kSpreadCut : 0, high ? kDigitCount : kSpreadCut);
    }
  } else {
    static_assert(S == Step::kSpreadConclude);
    job.state = conclude_with_root(job.problem, job.y, job.key_part[0] + job.key_part[1],
                                   job.generator_part, job.quotients);
  }
}

template <Step S>
K1B_INLINE void run_step(const Batch& batch, uint32_t index, [[maybe_unused]] uint32_t role) {
  if constexpr (S == Step::kFillFirstEntries) {
    batch.generator.fill_first(index);
  } else if constexpr (S == Step::kFillOtherEntries) {
    batch.generator.fill_other(index);
  } else if constexpr (S == Step::kPose) {
    if (batch.rules.check == Check::kEcdsa) start_job<EcdsaRow>(batch, index);
    if (batch.rules.check == Check::kRecover) start_job<RecoverRow>(batch, index);
    if (batch.rules.check == Check::kSchnorr) start_job<SchnorrRow>(batch, index);
    if (batch.rules.check == Check::kTweak) start_job<TweakRow>(batch, index);
  } else if constexpr (S == Step::kInvertDivisors) {
    invert_group<Scalar>(batch, index, [](Job& job) -> Scalar& { return job.problem.divisor; });
  } else if constexpr (S == Step::kInvertDenominators) {
    invert_group<Field>(batch, index, [](Job& job) -> Field& { return job.quotients.denominator; });
  } else if constexpr (S == Step::kJudge) {
    write_result(batch, index);
  } else {
    Job& job = batch.jobs[index];
    if (role == 0) ++job.ticket;
    if (job.state == State::kPending) advance<S>(batch, job, role);
  }
}

}  // namespace k1b
