// The counts over all files, and the lines about them on standard error.
#pragma once

#include "lib/base/stopwatch.h"
#include "programs/command/sheet.h"

namespace k1b::cli {

class Summary {
 public:
  ~Summary() { clear_progress(); }

  // Counts a judged sheet, and on a terminal shows how far a long run has come.
  void add(const Sheet& sheet, const std::string& file, size_t lines_before);
  void add_last_nulls(size_t count) { last_nulls_ += count; }
  void add_disagreement() { ++disagreements_; }

  // Comes before other output.
  void clear_progress();

  // Returns the exit status.
  int print(const k1b_info& info, bool with_answers);

 private:
  struct Malformed {
    Cause cause;
    size_t count;
    std::string first_place;
  };

  Stopwatch stopwatch_;
  size_t rows_ = 0;
  size_t invalid_ = 0;
  size_t disagreements_ = 0;
  std::vector<Malformed> malformed_;
  size_t skipped_ = 0;
  size_t last_nulls_ = 0;
  std::string first_skipped_;
  bool shows_progress_ = false;
};

// The flaw in words, with its remedy if it has one.
std::string describe(const Cause& cause);

}  // namespace k1b::cli
