// A file of rows, whatever its format, as blocks that threads can read apart.
#pragma once

#include <memory>

#include "programs/command/input.h"
#include "programs/command/sheet.h"

namespace k1b::cli {

struct ReadOptions {
  Rules rules = {};
  bool with_answers = false;
};

// The lines of a block, in its rows' origins and in errors, are counted from its own start.
struct ParsedBlock {
  Sheet sheet;
  size_t line_count;
};

// Both functions throw FileError.
class Source {
 public:
  virtual ~Source() = default;

  // The next block's text, or nothing at the end. One thread at a time may call it.
  virtual void read(std::string& text) = 0;

  // Any number of threads may call it.
  virtual ParsedBlock parse(std::string_view text) const = 0;

  // Whether the file states the form of its values, so that none can be in another by mistake.
  virtual bool sets_its_own_rules() const { return false; }

  virtual bool takes_empty_lines_as_nulls() const { return false; }
};

// Tells CSV from Wycheproof's JSON by the content. The first block follows input.line_count().
std::unique_ptr<Source> open_source(Input& input, const ReadOptions& options);

std::unique_ptr<Source> open_wycheproof(Input& input);

}  // namespace k1b::cli
