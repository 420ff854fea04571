// Prints each formula as it runs on symbols. test_formulas.py proves what it should give.
#include "math/checks/conclusion.h"
#include "math/curve/multiples.h"
#include "tests/proofs/symbol.h"

namespace k1b {
namespace {

void begin(const std::string& name) { std::cout << "formula " << name << '\n'; }

Symbol symbol(const std::string& name, const vectors::Int& number) {
  return Symbol::line("symbol " + name, number);
}

// Three points with nothing in common.
vectors::Point sample(int index) {
  return vectors::Int(1000003 * index * index + 17) * vectors::g();
}

Affine<Symbol> point(int index) {
  return {symbol('x' + std::to_string(index), sample(index).x),
          symbol('y' + std::to_string(index), sample(index).y)};
}

Jacobian<Symbol> with_z(const Affine<Symbol>& p, const Symbol& z) {
  return {p.x * z * z, p.y * z * z * z, z};
}

void output(const std::string& name, const Symbol& value) {
  std::cout << "output " << name << ' ' << value.name << '\n';
}

void output(const std::string& name, const Jacobian<Symbol>& p) {
  output(name + ".x", p.x);
  output(name + ".y", p.y);
  output(name + ".z", p.z);
}

Jacobian<Symbol> first() { return with_z(point(1), symbol("z1", 1234567)); }
Jacobian<Symbol> second() { return with_z(point(2), symbol("z2", 7654321)); }

void trace_additions() {
  begin("twice");
  output("sum", twice(first()));
  begin("add_distinct");
  output("sum", add_distinct(first(), point(2)));
  begin("xyzz_add_distinct");
  const Jacobian<Symbol> p = first();
  output("sum",
         add_distinct(Xyzz<Symbol>{p.x, p.y, p.z * p.z, p.z * p.z * p.z}, point(2)).jacobian());
  begin("add");
  output("sum", first() + second());
  begin("add_equal");
  output("sum", first() + with_z(point(1), symbol("z2", 5)));
}

void trace_table() {
  begin("table");
  Multiples<Symbol> table{};
  table.z = tabulate(point(1), table);
  for (int index = 0; index < kMultipleCount; ++index) {
    const Eisenstein multiple = tabulated_multiple(index);
    for (int turns = 0; turns < 3; ++turns) {
      const Affine<Symbol> entry = table.at(table.z, Digit::of(index, turns, 0));
      output(std::to_string(multiple.a) + ',' + std::to_string(multiple.b) + ',' +
                 std::to_string(turns),
             {entry.x, entry.y, table.z});
    }
  }
}

// A problem whose x and target are symbols.
struct SymbolicRow {
  Problem problem;
  Symbol x, target;

  Symbol field(auto get) const { return &get(problem) == &problem.x ? x : target; }
  bool where(auto test) const { return test(problem); }
};

// The key is point 3, its multiple point 1, and the generator's point 2.
void trace_conclusion(const std::string& name, Goal goal, bool with_root) {
  begin(name);
  const Affine<Symbol> key = point(3);
  Problem posed = {};
  posed.target.word[7] = 1;  // Too large to have a second x.
  posed.goal = goal;
  const Problems<SymbolicRow> problem = {
      {posed, key.x, symbol("target", (sample(1) + sample(2)).x)}};
  const Symbol z = symbol("z1", 1234567);
  const Jacobian<Symbol> unscaled = with_z(point(1), z * key.y);
  const Scaled<Symbol> a = {{unscaled.x, unscaled.y, z}};
  Fractions<Symbol> fractions = {};
  const State state = with_root ? conclude_with_root(problem, key.y, a, second(), fractions)
                                : solve_for_y(problem, a, second(), fractions);
  if (state != State::kFractions) return;
  output(goal == Goal::kOutput ? "sum_x" : "key_y", fractions.unknown);
  if (goal != Goal::kXModN) output("sum_y", fractions.sum_y);
  output("denominator", fractions.denominator);
}

}  // namespace
}  // namespace k1b

int main() try {
  using k1b::Goal;
  k1b::trace_additions();
  k1b::trace_table();
  k1b::begin("scaled_key");
  k1b::output("sum", k1b::Scaled<k1b::Symbol>{k1b::Jacobian<k1b::Symbol>::from(
                                                  k1b::Scaled<k1b::Symbol>::key(k1b::point(1).x))}
                         .unscale(k1b::point(1).y));
  k1b::trace_conclusion("root_free_x", Goal::kXModN, false);
  k1b::trace_conclusion("root_free_xy", Goal::kXAndEven, false);
  k1b::trace_conclusion("with_root_xy", Goal::kXAndEven, true);
  k1b::trace_conclusion("with_root_output", Goal::kOutput, true);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
