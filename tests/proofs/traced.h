// Values that print each instruction that they meet, one a line, for a proof to read.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace k1b {

inline int next_line() {
  static int lines = 0;
  return lines++;
}

// A constant, or the line that computed a value. That begins with %w for a word of 64 bits, %d for
// one of 128, and %r for a double.
template <class Constant>
class Traced {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): a vector takes a constant in the same way.
  Traced(Constant constant = 0) {
    if constexpr (std::is_same_v<Constant, double>) {
      name_ = fmt::format("{:a}", constant);
    } else {
      name_ = fmt::format("{}", constant);
    }
  }

  template <class Other>
  explicit Traced(const Traced<Other>& other) : Traced(line("add", other, Traced())) {}

  static Traced line(const char* what, const auto&... operands) {
    const char type = std::is_same_v<Constant, double> ? 'r' : sizeof(Constant) == 8 ? 'w' : 'd';
    Traced result;
    result.name_ = fmt::format("%{}{}", type, next_line());
    fmt::print("{} {} {}\n", result.name_, what,
               fmt::join(std::vector<std::string>{operands.name()...}, " "));
    return result;
  }

  const std::string& name() const { return name_; }

  friend Traced operator+(const Traced& a, const Traced& b) {
    return a.name_ == Traced().name_ ? b : line("add", a, b);
  }
  friend Traced operator-(const Traced& a, const Traced& b) { return line("sub", a, b); }
  friend Traced operator-(const Traced& a) { return Traced() - a; }
  friend Traced operator~(const Traced& a) requires std::is_integral_v<Constant> {
    return Traced(~Constant{0}) - a;
  }
  friend Traced operator*(const Traced& a, const Traced& b) { return line("mul", a, b); }
  friend Traced operator&(const Traced& a, const Traced& b) { return line("and", a, b); }
  friend Traced operator|(const Traced& a, const Traced& b) { return line("or", a, b); }
  friend Traced operator^(const Traced& a, const Traced& b) { return line("xor", a, b); }
  friend Traced operator<<(const Traced& a, const Traced& bits) { return line("shl", a, bits); }
  Traced operator<<(int bits) const { return *this << Traced(static_cast<Constant>(bits)); }
  Traced operator>>(int bits) const {
    return bits == 0 ? *this : line("shr", *this, Traced(static_cast<Constant>(bits)));
  }

 private:
  std::string name_;
};

}  // namespace k1b
