// The scalar engine: a row alone, or a pass of rows that share their two inversions.
#pragma once

#include "cpu/own_code.h"
#include "cpu/scalar/generator_table.h"
#include "cpu/scalar/multiply.h"

namespace k1b::inline K1B_TARGET {

template <class F>
void judge_alone(const cpu::Table& table, const cpu::LoneRow& row, cpu::Result& result) {
  Job<F> job;
  if (!job.template take<F>(row.packed, row.long_message, result)) return;
  if (!job.is_tweak) OwnCode().fetch(OwnCode::kLines);
  if (job.problem.divides()) job.inverse_divisor = inverse(Scalar<WideWords>{job.problem.divisor});
  Solver<F>(job, view_of(table)).conclude();
  job.finish_alone(row.wants_address);
}

template <class F>
class ScalarPass {
 public:
  void run(const GeneratorTable& table, cpu::Pass& pass, size_t rows, bool addresses) {
    uint32_t count = 0;
    bool some_divide = false;
    for (size_t i = 0; i < rows; ++i) {
      if (jobs_[count].template take<F>(pass.rows[i], pass.long_messages[i], pass.results[i]))
        some_divide |= jobs_[count++].problem.divides();
    }
    if (some_divide) invert_together(Divisors{jobs_}, count, Scalar<WideWords>{{1}});
    for (uint32_t i = 0; i < count; ++i) Solver<F>(jobs_[i], table).conclude();
    invert_together(Denominators{jobs_}, count, F::from({1}));
    for (uint32_t i = 0; i < count; ++i) jobs_[i].write_result(addresses);
  }

 private:
  struct Divisors {
    Job<F>* jobs;

    bool has(uint32_t i) const { return jobs[i].problem.divides(); }
    Scalar<WideWords> of(uint32_t i) const { return {jobs[i].problem.divisor}; }
    Scalar<WideWords>& inverse_of(uint32_t i) const { return jobs[i].inverse_divisor; }
  };

  struct Denominators {
    Job<F>* jobs;

    bool has(uint32_t i) const { return jobs[i].state == State::kFractions; }
    const F& of(uint32_t i) const { return jobs[i].fractions.denominator; }
    F& inverse_of(uint32_t i) const { return jobs[i].inverse_denominator; }
  };

  Job<F> jobs_[cpu::kPassRows];
};

template <class F>
void judge_in_turn(const cpu::Table& table, cpu::Pass& pass, size_t count, bool addresses) {
  in_scratch<ScalarPass<F>>(pass.scratch).run(view_of(table), pass, count, addresses);
}

template <class F>
void build_table(const cpu::Table& table) {
  TableBuilder<F>(view_of(table)).build();
}

template <class F>
constexpr cpu::ScalarEngine scalar_engine_of() {
  return {{1, 1, cpu::Table::usual(12), judge_in_turn<F>}, build_table<F>, judge_alone<F>};
}

}  // namespace k1b::inline K1B_TARGET
