// `verify` and `kat`.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "lib/system/system.h"
#include "programs/command/commands.h"
#include "programs/command/pipeline.h"
#include "programs/command/summary.h"
#include "programs/shared/program.h"

namespace k1b::cli {
namespace {

// More would only wait for the one that reads.
constexpr size_t kMaxThreads = 64;

// A few rows in another common form are just invalid. Most of a file's first block is a mistake,
// whose verdicts would mislead.
void refuse_another_form(const Sheet& sheet, const Rules& rules) {
  size_t in_other_forms = 0;
  const FlawTally::value_type* commonest = nullptr;
  for (const auto& entry : sheet.flaws()) {
    const Flaw* flaw = entry.first.flaw;
    // These two are verdicts that a user may want: of a few rows, or by a rule that was asked for.
    const bool is_few = sheet.size() < 16;
    const bool may_be_meant = (flaw == &forms::kWrongChain && is_few) ||
                              (flaw == &forms::kHighS && (is_few || rules.high_s));
    if (flaw->remedy == nullptr || may_be_meant) continue;
    in_other_forms += entry.second.unexpected;
    if (commonest == nullptr || entry.second.unexpected > commonest->second.unexpected) {
      commonest = &entry;
    }
  }
  if (2 * in_other_forms <= sheet.size()) return;
  throw FileError(commonest->second.first,
                  fmt::format("in {} of the first {} rows, {}", commonest->second.count,
                              sheet.size(), describe(commonest->first)));
}

class Checker {
 public:
  Checker(const k1b_config& config, const ReadOptions& options)
      : config_(config), options_(options) {}

  void check(const std::string& name, std::istream& stream) {
    name_ = name;
    lines_before_ = rows_of_file_ = 0;
    try {
      Input input(stream);
      const std::unique_ptr<Source> source = open_source(input, options_);
      lines_before_ = input.line_count();
      const Stages stages = {.prepare =
                                 [&] {
                                   if (!context_) context_.emplace(config_);
                                 },
                             .judge = [&](Sheet& sheet, std::string& text) { judge(sheet, text); },
                             .emit =
                                 [&](const ParsedBlock& block, const std::string& text) {
                                   if (rows_of_file_ == 0 && !source->sets_its_own_rules())
                                     refuse_another_form(block.sheet, options_.rules);
                                   emit(block, text);
                                 }};
      run_pipeline(
          *source, stages,
          std::min(config_.threads == 0 ? usable_cpu_count() : config_.threads, kMaxThreads));
      if (rows_of_file_ == 0) throw FileError("the file has no rows");
      if (source->takes_empty_lines_as_nulls()) summary_.add_last_nulls(input.last_empty_lines());
    } catch (const FileError& error) {
      throw std::runtime_error(fmt::format("{}: {}", name, error.describe(lines_before_)));
    }
  }

  int summarize() { return summary_.print(context_->info(), options_.with_answers); }

 private:
  void judge(Sheet& sheet, std::string& text) const {
    if (options_.rules.with_hashes && sheet.format().check)
      throw FileError("--hashes is for a file of transactions");
    sheet.judge(*context_);
    for (size_t row = 0; row < sheet.size() && !options_.with_answers; ++row) {
      sheet.append_answer(row, text);
      text += '\n';
    }
  }

  void emit(const ParsedBlock& block, const std::string& text) {
    const Sheet& sheet = block.sheet;
    summary_.clear_progress();
    client::write_output(options_.with_answers ? disagreements_in(sheet) : text);
    summary_.add(sheet, name_, lines_before_);
    rows_of_file_ += sheet.size();
    lines_before_ += block.line_count;
  }

  std::string disagreements_in(const Sheet& sheet) {
    std::string text;
    for (size_t row = 0; row < sheet.size(); ++row) {
      if (sheet.agrees(row)) continue;
      summary_.add_disagreement();
      text += fmt::format("{}: {} {}: expected {}, got ", name_, sheet.unit(),
                          lines_before_ + sheet.origin(row), sheet.expected_answer(row));
      sheet.append_answer(row, text);
      text += '\n';
    }
    return text;
  }

  const k1b_config config_;
  const ReadOptions options_;
  std::optional<k1batch::Context> context_;
  Summary summary_;

  // Of the file in hand.
  std::string name_;
  size_t lines_before_ = 0;  // The next block to be emitted.
  size_t rows_of_file_ = 0;
};

}  // namespace

int check_files(const k1b_config& config, const ReadOptions& options,
                const std::vector<std::string>& paths) {
  Checker checker(config, options);
  for (const std::string& path : paths) {
    if (path == "-") {
      checker.check("standard input", std::cin);
      continue;
    }
    const std::string name = client::printable(path);
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::system_error(errno, std::generic_category(), name);
    if (std::filesystem::is_directory(path))
      throw std::system_error(EISDIR, std::generic_category(), name);
    checker.check(name, file);
  }
  return checker.summarize();
}

}  // namespace k1b::cli
