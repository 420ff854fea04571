// Prints each formula as it runs on symbols. test_formulas.py proves what it should give.
#include "cpu/spread/chain.h"
#include "cpu/spread/projective.h"
#include "math/checks/conclusion.h"
#include "math/curve/multiples.h"
#include "tests/proofs/symbol.h"
#include "tests/support/eight.h"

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
  begin("add_affine");
  const Affine<Symbol> a = point(1);
  const Affine<Symbol> b = point(2);
  const Symbol dx = b.x - a.x;
  const Symbol inverse_dx =
      operation("div", Symbol::from({1}), dx, inverse_mod(dx.number, vectors::p()));
  output("sum", Jacobian<Symbol>::from(add_affine(a, b, inverse_dx)));
}

// ---- One row across the lanes ----

using Lanes = Eight<Symbol>;

Projective<Symbol> projective(int index, int z_index) {
  const Affine<Symbol> p = point(index);
  const Symbol z = symbol('z' + std::to_string(z_index), 5 + z_index);
  return {p.x * z, p.y * z, z};
}

// The lanes of these formulas do not meet, so the first stands for all.
Projective<Lanes> in_first_lane(const Projective<Symbol>& p) { return {{{p.x}}, {{p.y}}, {{p.z}}}; }
void output_first_lane(const Projective<Lanes>& p) {
  output("sum", Projective<Symbol>{p.x.lane[0], p.y.lane[0], p.z.lane[0]}.jacobian());
}

void trace_complete_additions(const std::string& suffix, int other) {
  begin("complete" + suffix);
  Projective<Lanes> sum = in_first_lane(projective(1, 1));
  add_to(sum, in_first_lane(projective(other, 2)));
  output_first_lane(sum);

  begin("complete_mixed" + suffix);
  sum = in_first_lane(projective(1, 1));
  const Affine<Symbol> term = point(other);
  add_to(sum, 1, Affine<Lanes>{{{term.x}}, {{term.y}}});
  output_first_lane(sum);

  begin("complete_across" + suffix);
  const Projective<Symbol> p = projective(1, 1);
  const Projective<Symbol> q = projective(other, 2);
  const Lanes across = add_across<Lanes>(Lanes{{p.x, p.y, p.z}}, Lanes{{q.x, q.y, q.z}});
  output("sum", Projective<Symbol>{across.lane[0], across.lane[1], across.lane[2]}.jacobian());
}

void output(const Lanes& link) {
  for (size_t i = 0; i < 8; ++i) {
    if (i != Link::kY + 1) output("lane" + std::to_string(i), link.lane[i]);
  }
}

// The key is point 3.
void trace_chain() {
  begin("root_of_minus_3");
  Projective<Lanes> p = in_first_lane(projective(1, 1));
  multiply_by_root_of_minus_3(p, 1);
  output_first_lane(p);

  begin("first_link");
  Symbol lanes[8];
  const Symbol x = point(3).x;
  Link::write_first(x, symbol("z1", 5), lanes);
  output(Lanes{std::to_array(lanes)});

  begin("double_link");
  const Symbol y = point(3).y;
  const Projective<Symbol> a = projective(1, 1);
  const auto turned = [&](int turns) {
    return a.x * y * y * Symbol::from(turns == 0 ? U256{1} : beta_power(turns));
  };
  const Lanes link = {{a.y * y,
                       {},
                       a.z * y * y,
                       a.z * Symbol::from({63}),
                       turned(0),
                       turned(1),
                       turned(2),
                       symbol("t", 9)}};
  Lanes::Carries carries;
  output(double_link(link, carries,
                     [](const Lanes& u, const Lanes& v, uint32_t /*lanes*/) { return u * v; }));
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
  k1b::trace_complete_additions("", 2);
  k1b::trace_complete_additions("_equal", 1);
  k1b::trace_chain();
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
