// One row across the lanes, from its bytes to its result.
#pragma once

#include "cpu/own_code.h"
#include "cpu/scalar/job.h"
#include "cpu/spread/sum.h"

namespace k1b::inline K1B_TARGET {

template <class Isa>
class SpreadRow {
 public:
  void run(const GeneratorTable& table, const cpu::LoneRow& row, cpu::Result& result) {
    if (!job_.template take<F>(row.packed, row.long_message, result)) return;
    job_.state = job_.is_tweak ? conclude_tweak(table) : conclude(table);
    job_.finish_alone(row.wants_address);
  }

 private:
  using F = Field64<typename Isa::OneWord>;
  using V = Field52<Isa>;
  using Carries = HastyCarries<Isa>;

  static constexpr int kLinesPerLink = OwnCode::kLines / kDoublings + 1;

  // With a = 1 there is no chain, and so no root.
  [[gnu::noinline]] State conclude_tweak(const GeneratorTable& table) {
    const auto problems = job_.problems();
    const Windows windows({job_.problem.b}, table);
    const Scaled<F> key = {Jacobian<F>::from(Scaled<F>::key(problems.x()))};
    LaneSums<V> sums;
    sums.add_windows(windows.of, table);
    return solve_for_y(problems, key, point_in(sums.total()), job_.fractions);
  }

  // A row that loses a carry stays posed, which leaves it to the scalar engine.
  [[gnu::noinline, gnu::flatten]] State conclude(const GeneratorTable& table) {
    Chain<Carries> chain(links_, first_link());
    OwnCode code;
    if (job_.problem.divides()) {
      Inversion<group_order> inversion(job_.problem.divisor);
      chain.run_while([&]() K1B_INLINE_LAMBDA {
        code.fetch(kLinesPerLink);
        return inversion.step();
      });
      job_.inverse_divisor = {finish(inversion)};
    }
    const Windows windows(job_.divided(job_.problem.b), table);
    const Split a = split_of(job_.divided(job_.problem.a));
    TermWriter writer(a, terms_);
    chain.run_while([&]() K1B_INLINE_LAMBDA {
      code.fetch(kLinesPerLink);
      writer.step();
      writer.step();
      return true;
    });
    writer.finish();
    return chain.has_lost_a_carry() ? State::kPosed : add_up(windows, table);
  }

  [[gnu::noinline]] State add_up(const Windows& windows, const GeneratorTable& table) {
    const auto problems = job_.problems();
    F lanes[8];
    read_lanes(links_.of[kDoublings], lanes);
    const F y = with_parity(problems, lanes[Link::kRoot]);
    const auto sum = [&] {
      LaneSums<V> sums;
      sums.start(terms_, links_.of, V::from(y.canonical()));
      sums.add_windows(windows.of, table);
      if (K1B_FAILS(terms_.is_intact())) job_.is_intact = false;
      return point_in(sums.total());
    };
    return conclude_with_sum(problems, y, sum, job_.fractions);
  }

  // Calls, to keep the loops' code small.
  [[gnu::noinline]] static U256 finish(Inversion<group_order> inversion) {
    return inversion.finish();
  }
  [[gnu::noinline]] static Split split_of(const Scalar<WideWords>& k) { return split(k); }

  [[gnu::noinline]] V first_link() const {
    F lanes[8];
    Link::write_first(job_.problems().x(), F::from(generator().x), lanes);
    typename Isa::Words words[4];
    for (size_t i = 0; i < 4; ++i) {
      for (size_t lane = 0; lane < 8; ++lane) words[i][lane] = lanes[lane].word[i];
    }
    return V::from_words(words);
  }

  [[gnu::noinline]] static void read_lanes(const V& a, F (&lanes)[8]) {
    typename Isa::Words words[4];
    a.to_words(words);
    for (size_t i = 0; i < 8; ++i) lanes[i] = {words[0][i], words[1][i], words[2][i], words[3][i]};
  }

  [[gnu::noinline]] static Jacobian<F> point_in(const V& total) {
    F lanes[8];
    read_lanes(total, lanes);
    return Projective<F>{lanes[0], lanes[1], lanes[2]}.jacobian();
  }

  Job<F> job_;
  Terms terms_;
  Links<Carries> links_;
};

template <class Isa>
void judge_spread(const cpu::Table& table, const cpu::LoneRow& row, cpu::Result& result,
                  cpu::SpreadScratch& scratch) {
  in_scratch<SpreadRow<Isa>>(scratch).run(view_of(table), row, result);
}

}  // namespace k1b::inline K1B_TARGET
