// Prints each path through each operation of the scalar field: once down to plain C++'s words, and
// once down to calls of the carry chains. test_words.py runs the assembly for those.
#include "cpu/scalar/field64.h"
#include "cpu/scalar/plain_words.h"
#include "tests/proofs/traced.h"

namespace k1b {

using Word = Traced<uint64_t>;

// The outcomes of the tests on this path. One past the end is true.
struct Path {
  static inline std::vector<bool> outcomes;
  static inline size_t tests = 0;

  static bool is_zero(const Word& a) {
    if (tests == outcomes.size()) outcomes.push_back(true);
    fmt::print("{} {}\n", outcomes[tests] ? "zero" : "nonzero", a.name());
    return outcomes[tests++];
  }

  static bool advance() {
    tests = 0;
    while (!outcomes.empty() && !outcomes.back()) outcomes.pop_back();
    if (!outcomes.empty()) outcomes.back() = false;
    return !outcomes.empty();
  }
};

static bool operator==(const Word& a, int /*zero*/) { return Path::is_zero(a); }

static bool wraps(Word& a, const Traced<DoubleWord>& result) {
  a = Word(result);
  return Word(result >> 64) != 0;
}
static bool add_wraps(Word& a, const Word& b) {
  return wraps(a, Traced<DoubleWord>(a) + Traced<DoubleWord>(b));
}
static bool subtract_wraps(Word& a, const Word& b) {
  return wraps(a, Traced<DoubleWord>(a) - Traced<DoubleWord>(b));
}

namespace {

struct Calls {
  using Word = k1b::Word;

  static void multiply(Word* t, const Word* a, const Word& b) { call("multiply", t, 5, a, 4, b); }
  static void accumulate(Word* t, const Word* a) { call("accumulate", t, 5, a, 4, 0); }
  static void cross_products(Word* t, const Word* a) { call("cross_products", t, 8, a, 4, 0); }
  static void add_squares(Word* t, const Word* a) { call("add_squares", t, 8, a, 4, 0); }
  static bool add_product(Word* t, const Word& a, const Word& b) {
    return call("add_product", t, 2, &a, 1, b) != 0;
  }
  static Word add(Word* t, const Word* a, const Word& b) { return call("add", t, 4, a, 4, b); }
  static Word subtract(Word* t, const Word* a, const Word& b) {
    return call("subtract", t, 4, a, 4, b);
  }

  // Binds each argument to its name in C++, runs the function, and reads t and the result back.
  static Word call(const char* name, Word* t, int size, const Word* a, int a_size, const Word& b) {
    for (int i = 0; i < size; ++i) fmt::print("bind t[{}] {}\n", i, t[i].name());
    for (int i = 0; i < a_size; ++i)
      fmt::print("bind {} {}\n", a_size == 1 ? "a" : fmt::format("a[{}]", i), a[i].name());
    fmt::print("bind b {}\ncall {}\n", b.name(), name);
    for (int i = 0; i < size; ++i) t[i] = Word::line(fmt::format("read t[{}]", i).c_str());
    return Word::line("read out");
  }
};

template <class F>
F show(const char* role, const F& a) {
  fmt::print("{} {} {} {} {}\n", role, a.word[0].name(), a.word[1].name(), a.word[2].name(),
             a.word[3].name());
  return a;
}
bool show(const char* /*role*/, bool answer) {
  fmt::print("answer {:d}\n", answer);
  return answer;
}

template <class Isa>
void trace_field(const char* words) {
  const auto trace = [&](const char* name, auto operation) {
    const auto any = [] { return Word::line("unknown"); };
    do {
      fmt::print("path {} {}\n", words, name);
      const auto a = show("input", Field64<Isa>{any(), any(), any(), any()});
      const auto b = show("input", Field64<Isa>{any(), any(), any(), any()});
      show("output", operation(a, b));
    } while (Path::advance());
  };
  trace("add", [](auto a, auto b) { return a + b; });
  trace("subtract", [](auto a, auto b) { return a - b; });
  trace("negate", [](auto a, auto /*b*/) { return -a; });
  trace("half", [](auto a, auto /*b*/) { return half(a); });
  trace("product", [](auto a, auto b) { return a * b; });
  trace("square", [](auto a, auto /*b*/) { return square(a); });
  trace("least", [](auto a, auto /*b*/) { return a.least(); });
  trace("is_zero", [](auto a, auto /*b*/) { return is_zero(a); });
  trace("is_odd", [](auto a, auto /*b*/) { return is_odd(a); });
}

}  // namespace
}  // namespace k1b

int main() try {
  k1b::trace_field<k1b::PlainWords<k1b::Word, k1b::Traced<k1b::DoubleWord>>>("plain");
  k1b::trace_field<k1b::Calls>("calls");
  return 0;
} catch (const std::exception&) {
  return 1;
}
