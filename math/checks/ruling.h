// Rules that decide rows in turn, for code that may not branch on a row.
#pragma once

#include "math/field.h"

namespace k1b::inline K1B_TARGET {

// A Value for each row: that of the first rule which applied to it.
template <class F, class Value>
class Ruling {
 public:
  using Values = typename F::template PerRow<Value>;

  K1B_INLINE Ruling() : open_(true), values_() {}

  // Returns whether every row is now decided, so that no more work is needed.
  K1B_INLINE bool rule(const MaskOf<F>& applies, Value value) {
    update(values_, open_ && applies, [&] { return Values(value); });
    open_ = open_ && !applies;
    return !any(open_);
  }

  // The last rule, which applies to all that are left.
  K1B_INLINE const Values& otherwise(Value value) {
    rule(true, value);
    return values_;
  }

  // The rows that are not decided yet.
  K1B_INLINE const MaskOf<F>& open() const { return open_; }
  K1B_INLINE const Values& values() const { return values_; }

 private:
  MaskOf<F> open_;
  Values values_;
};

}  // namespace k1b::inline K1B_TARGET
