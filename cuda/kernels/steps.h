// Which thread runs which phase of which row. Apart from those of a Pair, threads meet only through
// the jobs, and only from one step to the next. So a loop over run_step on the host is a faithful
// twin of a kernel.
#pragma once

#include <cstddef>

#include "cuda/kernels/generator_table.h"
#include "cuda/kernels/launch.h"
#include "cuda/kernels/transactions.h"

namespace k1b {

K1B_INLINE void start_job(const Chunk& chunk, uint32_t index) {
  const uint8_t* row = chunk.rows + size_t{index} * chunk.row_size;
  Job& job = chunk.jobs[index];
  const auto& header = *reinterpret_cast<const RowHeader*>(row);
  job.ticket = header.ticket;
  for (uint8_t& steps : job.steps_done) steps = 0;
  job.detours = {};
  job.state = State::kDamaged;
  // What an earlier chunk left here could be any bytes, and name any address for a message.
  if (job.ticket != chunk.ticket) return;
  if (header.is_transaction) {  // It has missed a step.
    --job.ticket;
    return;
  }
  visit_row(row, [&](const auto& typed) {
    Problem problem = {};
    job.force_loss = header.force_loss ? 1 : 0;
    job.state = pose<Field>(typed, chunk.rows, problem) ? State::kPosed : State::kMalformed;
    job.problem = problem;
    job.seal = problem.seal().byte();
  });
}

template <Step S>
K1B_INLINE void invert_group(const Chunk& chunk, uint32_t index) {
  const uint32_t first = index * chunk.group;
  const uint32_t count = chunk.count - first < chunk.group ? chunk.count - first : chunk.group;
  Job* jobs = chunk.jobs + first;
  if constexpr (S == Step::kInvertDivisors) {
    Divisors{jobs}.invert(count);
  } else {
    Denominators{jobs}.invert(count);
  }
  for (Job* job = jobs; job != jobs + count; ++job) ++job->steps_done[0];
}

template <int N>
K1B_INLINE void put_words(uint8_t* destination, const uint32_t (&words)[N]) {
  K1B_UNROLL
  for (int i = 0; i < N; ++i) reinterpret_cast<uint32_t*>(destination)[i] = words[i];
}

K1B_INLINE void write_result(const Chunk& chunk, uint32_t index) {
  const Job& job = chunk.jobs[index];
  const ResultFormat format = chunk.result_format;
  uint8_t* result = chunk.results + size_t{index} * format.size();
  Affine<Field> key = {};
  const Outcome outcome = job.outcome(key);
  const Bytes32 x = Bytes32::from(canonical(key.x));
  const Bytes32 y = Bytes32::from(canonical(key.y));
  Seal seal;
  if (format.has_key) {
    put_words(result + sizeof(Verdict), x.raw);
    put_words(result + sizeof(Verdict) + sizeof x, y.raw);
    seal << x.raw << y.raw;
  }
  if (format.has_address) {
    const Address address = ethereum_address(x, y);
    put_words(result + format.address_offset(), address.raw);
    seal << address.raw;
  }
  put_words(result, {Verdict::of(job.final_ticket() + 1, seal, outcome, job.detours).word});
}

// Where the spread kernels cut the digits. The high part has all 126 doublings and few additions,
// and takes about as long as the low part.
constexpr int kSpreadCut = 31;

K1B_INLINE void take_side_role(const Chunk& chunk, Job& job, uint32_t role) {
  if (role == kGeneratorRole) return job.multiply_generator(chunk.generator);
  job.key_y = job.y_candidate();
}

// Alone, or with a Pair.
template <class... Partner>
K1B_INLINE void take_ladder_role(Job& job, uint32_t role, const Partner&... pair) {
  const bool high = role == kHighRole;
  job.multiply_key(high ? 1 : 0, high ? kSpreadCut : 0, high ? kDigitCount : kSpreadCut, pair...);
}

// The steps that only posed jobs take.
template <Step S>
K1B_INLINE void advance(const Chunk& chunk, Job& job, [[maybe_unused]] uint32_t role) {
  const Problem& problem = job.problem;
  if constexpr (S == Step::kMultiply) {
    recode(job.divided(problem.a), job.digits);
    job.tabulate_key();
    job.multiply_key(0, 0, kDigitCount);
    job.multiply_generator(chunk.generator);
    job.conclude();
  } else if constexpr (S == Step::kAddTweak) {
    job.multiply_generator(chunk.generator);
    job.key_part[0] = {Jacobian<Field>::from(Scaled<Field>::key(field(problem.x)))};
    job.conclude();
  } else if constexpr (S == Step::kSpreadPrepare) {
    if (role == kTableRole) return job.tabulate_key();
    if (problem.divides()) job.inverse_divisor = inverse(ScalarOf<Field>{problem.divisor});
    recode(job.divided(problem.a), job.digits);
  } else {
    static_assert(S == Step::kSpreadMultiply);
    if (role == kRootRole || role == kGeneratorRole) return take_side_role(chunk, job, role);
    take_ladder_role(job, role);
  }
}

// All that is left after the spread roles, in one kernel, since a small call waits for each launch.
K1B_INLINE void finish_spread(const Chunk& chunk, uint32_t index) {
  Job& job = chunk.jobs[index];
  if (job.state == State::kPosed) {
    job.settle(conclude_with_root(job.problems(), job.key_y,
                                  Scaled<Field>{job.key_part[0].point + job.key_part[1].point},
                                  job.generator_part, job.fractions));
  }
  if (job.state == State::kFractions) {
    job.inverse_denominator = inverse(job.fractions.denominator);
    job.state = State::kInverted;
  }
  write_result(chunk, index);
}

// kSpreadMultiply with two threads a row for each part of the ladder. The other roles leave their
// second half of threads idle.
K1B_INLINE void multiply_in_pairs(const Chunk& chunk, uint32_t index, uint32_t role) {
  if (role == kRootRole || role == kGeneratorRole) {
    if (index >= chunk.count) return;
    Job& job = chunk.jobs[index];
    if (job.state == State::kPosed) take_side_role(chunk, job, role);
    ++job.steps_done[role];
    return;
  }
  Job& job = chunk.jobs[index / 2];
  const bool is_posed = job.state == State::kPosed;
  const Pair pair(index, is_posed);
  if (is_posed && pair.has_work()) take_ladder_role(job, role, pair);
  if (pair.is_first()) ++job.steps_done[role];
}

template <Step S>
K1B_INLINE void run_step(const Chunk& chunk, uint32_t index, [[maybe_unused]] uint32_t role) {
  if constexpr (S == Step::kFillFirstEntries) {
    fill_first(chunk.generator, index);
  } else if constexpr (S == Step::kFillOtherEntries) {
    fill_other(chunk.generator, index);
  } else if constexpr (S == Step::kDecode) {
    decode_transaction(chunk, index);
  } else if constexpr (S == Step::kInvertDivisors || S == Step::kInvertDenominators) {
    invert_group<S>(chunk, index);
  } else if constexpr (S == Step::kPairedMultiply) {
    multiply_in_pairs(chunk, index, role);
  } else if constexpr (S == Step::kSpreadFinish) {
    finish_spread(chunk, index);
  } else if constexpr (S == Step::kJudge) {
    write_result(chunk, index);
  } else {
    Job& job = chunk.jobs[index];
    if constexpr (S == Step::kPose) {
      start_job(chunk, index);
    } else if (job.state == State::kPosed) {
      advance<S>(chunk, job, role);
    }
    ++job.steps_done[role];
  }
}

}  // namespace k1b
