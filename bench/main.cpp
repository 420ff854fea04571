// The benchmarks. Each reports the median of its runs, and checks every answer of every run. Apart
// from the arithmetic they use only the C API, so LD_LIBRARY_PATH can choose another build.
#include <benchmark/benchmark.h>

#include <map>

#include "bench/arithmetic.h"
#include "bench/timing.h"

#ifdef K1B_HAS_CUDA
namespace k1b::bench {
namespace {

void add_arithmetic() {
  using enum Operation;
  for (const auto& entry : std::map<Operation, std::string>{{kImadWide, "imad_wide"},
                                                            {kMultiply, "multiply"},
                                                            {kSquare, "square"},
                                                            {kInverse, "inverse"},
                                                            {kDoubling, "doubling"},
                                                            {kAddition, "addition"}}) {
    add("arithmetic/" + entry.second, [=] {
      return median_of([&] {
        const Loop loop = time_operation(entry.first);
        return Timing{loop.operations, loop.seconds};
      });
    });
  }
}

}  // namespace
}  // namespace k1b::bench
#endif

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  k1b::bench::add_first_calls();
#ifdef K1B_HAS_CUDA
  k1b::bench::add_arithmetic();
#endif
  k1b::bench::add_engines();
  k1b::bench::add_lone_calls();
  k1b::bench::add_crowds();
  k1b::bench::add_conditions();
  k1b::bench::add_senders();
  benchmark::RunSpecifiedBenchmarks();
  return k1b::bench::any_wrong() ? 1 : 0;
}
