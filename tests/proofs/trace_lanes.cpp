// Prints the instructions of each operation of the vector fields and scalars. test_lanes.py proves
// what they give, for all inputs.
#include <fmt/format.h>

#include <string>
#include <tuple>
#include <vector>

#include "cpu/lanes/field43.h"
#include "cpu/lanes/field52.h"
#include "cpu/lanes/scalars.h"

namespace k1b {
namespace {

int next_line() {
  static int lines = 0;
  return lines++;
}

// A constant, or the line that computed a value.
template <class Constant>
class Traced {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): a vector takes a constant in the same way.
  Traced(Constant constant = 0) {
    if constexpr (std::is_integral_v<Constant>) {
      name_ = fmt::format("{}", constant);
    } else {
      name_ = fmt::format("{:a}", constant);
    }
  }

  static Traced line(const char* what, const auto&... operands) {
    Traced result;
    result.name_ = fmt::format("%{}{}", std::is_integral_v<Constant> ? 'w' : 'r', next_line());
    fmt::print("{} {} {}\n", result.name_, what, fmt::join(std::vector{operands.name()...}, " "));
    return result;
  }

  const std::string& name() const { return name_; }

  friend Traced operator+(const Traced& a, const Traced& b) {
    return a.name_ == Traced().name_ ? b : line("add", a, b);
  }
  friend Traced operator-(const Traced& a, const Traced& b) { return line("sub", a, b); }
  friend Traced operator-(const Traced& a) { return Traced() - a; }
  friend Traced operator*(const Traced& a, const Traced& b) { return line("mul", a, b); }
  friend Traced operator&(const Traced& a, const Traced& b) { return line("and", a, b); }
  friend Traced operator|(const Traced& a, const Traced& b) { return line("or", a, b); }
  Traced operator<<(int bits) const {
    return line("shl", *this, Traced(static_cast<Constant>(bits)));
  }
  Traced operator>>(int bits) const {
    return bits == 0 ? *this : line("shr", *this, Traced(static_cast<Constant>(bits)));
  }

 private:
  std::string name_;
};

struct Tracing {
  static constexpr size_t kLanes = 1;
  using Words = Traced<uint64_t>;
  using Reals = Traced<double>;

  static Words add_low_product(const Words& sum, const Words& a, const Words& b) {
    return sum + Words::line("low", a, b);
  }
  static Words add_high_product(const Words& sum, const Words& a, const Words& b) {
    return sum + Words::line("high", a, b);
  }
  static Words narrow_product(const Words& a, const Words& b) {
    return Words::line("narrow", a, b);
  }
  static Reals fused(const Reals& a, const Reals& b, const Reals& c) {
    return Reals::line("fused", a, b, c);
  }
  static Words to_words(const Reals& a) { return Words::line("convert", a); }
  static Reals to_reals(const Words& a) { return Reals::line("convert", a); }
};

// How a value's limbs are bounded, by its type.
template <int Size>
std::string kind_of(const Field52<Tracing, Size>& /*value*/) {
  return fmt::format("field52x{}", Size);
}
std::string kind_of(const Scalars<Tracing>& /*value*/) { return "scalars"; }
struct Folded : Scalars<Tracing> {};
std::string kind_of(const Folded& /*value*/) { return "folded"; }
template <int Terms>
std::string kind_of(const Field43<Tracing, Terms>& /*value*/) {
  return fmt::format("field43x{}", Terms);
}
struct FourWords {
  Tracing::Words limb[4];
};
std::string kind_of(const FourWords& /*value*/) { return "words"; }

template <class Value>
void show(const char* role, const Value& value) {
  fmt::print("{} {}", role, kind_of(value));
  for (const auto& limb : value.limb) fmt::print(" {}", limb.name());
  fmt::print("\n");
}

template <class Value>
Value input() {
  Value value;
  for (auto& limb : value.limb) limb = limb.line("unknown", limb);
  show("input", value);
  return value;
}

template <class... Inputs>
void trace(const char* field, const char* name, auto operation) {
  fmt::print("routine {} {}\n", field, name);
  show("output", std::apply(operation, std::tuple{input<Inputs>()...}));
}

template <class F>
void trace_conversions(const char* field, auto to_words) {
  trace<FourWords>(field, "from_words", [](const FourWords& a) { return F::from_words(a.limb); });
  trace<F>(field, "to_words", [&](const F& a) {
    FourWords words;
    to_words(a, words.limb);
    return words;
  });
}

// G is the loosest type that a product takes as it is, and H a loose one that a sum takes.
template <class F, class G, class H>
void trace_field(const char* field) {
  trace<F, H>(field, "add", [](auto a, auto b) { return a + b; });
  trace<F, H>(field, "subtract", [](auto a, auto b) { return a - b; });
  trace<G>(field, "negate", [](auto a) { return -a; });
  trace<decltype(F() * F())>(field, "half", [](auto a) { return half(a); });
  trace<G, G>(field, "product", [](auto a, auto b) { return a * b; });
  trace<G>(field, "square", [](auto a) { return square(a); });
  trace<G, H>(field, "square_minus_twice", [](auto a, auto b) { return square_minus_twice(a, b); });
  trace<G, G, G>(field, "product_minus_square",
                 [](auto... x) { return product_minus_square(x...); });
  trace<G, G, G, G>(field, "product_minus_product",
                    [](auto... x) { return product_minus_product(x...); });
  trace_conversions<F>(field, [](const F& a, auto& words) { a.to_words(words); });
}

void trace_scalars() {
  using S = Scalars<Tracing>;
  trace<S, S>("scalars", "product",
              [](const S& a, const S& b) { return Folded{S::folded_product(a, b)}; });
  trace<Folded>("scalars", "reduced", [](const Folded& a) { return a.reduced(); });
  trace_conversions<S>("scalars",
                       [](const S& a, auto& words) { S::Base::to_words(a.limb, words); });
}

}  // namespace
}  // namespace k1b

int main() try {
  using namespace k1b;
  using Factor43 = Field43<Tracing, kMaxFactorTerms>;
  trace_field<Field52<Tracing>, Field52<Tracing>, Field52<Tracing, 1000>>("ifma");
  trace_field<Field43<Tracing>, Factor43, Factor43>("avx2");
  trace_scalars();
  trace<Field52<Tracing, kMaxSize>>("ifma", "carry", [](auto a) { return Field52<Tracing>(a); });
  trace<Field43<Tracing, kMaxTerms>>("avx2", "carry", [](auto a) { return Field43<Tracing>(a); });
  return 0;
} catch (const std::exception&) {
  return 1;
}
