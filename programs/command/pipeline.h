// Takes a source's blocks through parsing and judging on all cores, and out again in order.
#pragma once

#include <functional>

#include "programs/command/source.h"

namespace k1b::cli {

struct Stages {
  // Runs once, before any `judge`. CUDA takes a good part of a second to start, so blocks are
  // parsed meanwhile.
  std::function<void()> prepare;

  // On any number of blocks at once. It may leave text for `emit`.
  std::function<void(Sheet&, std::string& text)> judge;

  // On one block at a time, in the file's order.
  std::function<void(const ParsedBlock&, const std::string& text)> emit;
};

// Memory is bounded whatever the file's size. Throws the first error in the file's order, once all
// blocks before it have been emitted.
void run_pipeline(Source& source, const Stages& stages, size_t threads);

}  // namespace k1b::cli
