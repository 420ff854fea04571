// How a benchmark is run and reported.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "programs/shared/calls.h"

namespace k1b::bench {

struct Timing {
  double operations;
  double seconds;
  double rival_seconds = 0;  // Of what it is compared with, if anything.

  double rate() const { return operations / seconds; }
};

// Registers a benchmark, which reports what `measure` returns or throws.
void add(const std::string& name, const std::function<Timing()>& measure);

// Throws, and fails the program, unless the answers were right.
void expect(bool right);
bool any_wrong();

double median(std::vector<double> values);

// After one run to warm up, takes from 5 to 401 runs: as many as fit in a quarter of a second.
Timing median_of(const std::function<Timing()>& run);

// With the default config. It is opened on first use.
const k1batch::Context& context_for(k1b_backend backend);

// Calls work(i) on each of so many threads, and passes on what any throws.
void on_threads(size_t threads, const std::function<void(size_t)>& work);

// The groups of benchmarks.
void add_first_calls();
void add_engines();
void add_lone_calls();
void add_crowds();
void add_conditions();
void add_senders();

}  // namespace k1b::bench
