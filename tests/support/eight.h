// Eight lanes of any field, with what cpu/spread/vector.h gives a Field52. Nothing needs a carry.
#pragma once

#include <array>

#include "math/field.h"

namespace k1b {

template <class F>
struct Eight {
  std::array<F, 8> lane;

  static Eight of(auto value_at) {
    Eight a;
    for (size_t i = 0; i < 8; ++i) a.lane[i] = value_at(i);
    return a;
  }
  static Eight from(const U256& bits) {
    return of([&](size_t /*i*/) { return F::from(bits); });
  }
  template <std::same_as<Eight> Same>
  static Eight from(const Same& a) {
    return a;
  }
  static Eight pick(const auto& rows, auto entry) {
    return of([&](size_t i) { return F::from(entry(rows.of[i])); });
  }

  friend Eight operator+(const Eight& a, const Eight& b) {
    return of([&](size_t i) { return a.lane[i] + b.lane[i]; });
  }
  friend Eight operator-(const Eight& a, const Eight& b) {
    return of([&](size_t i) { return a.lane[i] - b.lane[i]; });
  }
  friend Eight operator*(const Eight& a, const Eight& b) {
    return of([&](size_t i) { return a.lane[i] * b.lane[i]; });
  }
  friend Eight operator-(const Eight& a) { return Eight{} - a; }
  friend Eight thrice(const Eight& a) { return a * from({3}); }
  friend Eight times_seven(const Eight& a) { return a * from({7}); }
  friend Eight quick_product(const Eight& a, const Eight& b, uint32_t /*lanes*/) { return a * b; }
  friend Eight choose(uint32_t lanes, const Eight& theirs, const Eight& others) {
    return of([&](size_t i) { return ((lanes >> i & 1) != 0 ? theirs : others).lane[i]; });
  }
  friend void set_lane(Eight& a, size_t to, const Eight& other, size_t source) {
    a.lane.at(to) = other.lane.at(source);
  }

  struct Carries {
    using Field = Eight;
    using Factors = Eight;

    static Eight to_factor(const Eight& a) { return a; }
    static Eight to_field(const Eight& a) { return a; }
  };
};

template <int... From, class F>
Eight<F> permuted(const Eight<F>& a) {
  return {{a.lane[From]...}};
}

template <uint64_t... Bits, class F>
Eight<F> shifted(const Eight<F>& a) {
  return a * Eight<F>{{F::from({1U << Bits})...}};
}

}  // namespace k1b
