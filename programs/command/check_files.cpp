// `verify` and `kat`.
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "programs/command/commands.h"
#include "programs/shared/context.h"

namespace k1b::cli {
namespace {

// A count on the terminal's last line, for as long as this lives.
class Progress {
 public:
  explicit Progress(size_t rows) : shown_(rows >= 100'000 && isatty(STDERR_FILENO) != 0) {
    if (shown_) std::cerr << rows << " rows so far\r";
  }
  ~Progress() {
    if (shown_) std::cerr << "\033[K";
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

 private:
  bool shown_;
};

class Checker {
 public:
  Checker(const k1b_config& config, const ReadOptions& options)
      : context_(config), options_(options) {}

  void check(const std::string& name, std::istream& input) {
    try {
      Lines lines(input);
      const std::unique_ptr<Source> source = open_source(lines, options_);
      while (check_batch(name, *source)) {
      }
    } catch (const FileError& error) {
      throw std::runtime_error(fmt::format("{}: {}", name, error.what()));
    }
  }

  int summarize() const {
    const double rate = rows_ == 0 ? 0 : static_cast<double>(rows_) / judging_.count();
    std::cerr << fmt::format(
        "{} rows, {} invalid, {}backend {}, {:.0f} rows/s\n", rows_, invalid_,
        options_.with_answers ? fmt::format("{} disagree, ", disagreements_) : "", backends_used(),
        rate);
    return (options_.with_answers ? disagreements_ : invalid_) == 0 ? 0 : 1;
  }

 private:
  bool check_batch(const std::string& name, Source& source) {
    Rows batch;
    std::vector<client::Answer> answers;
    {
      const Progress progress(rows_);
      batch = source.read();
      const auto start = std::chrono::steady_clock::now();
      answers = context_.judge(batch.kind, batch.rows, batch.high_s);
      judging_ += std::chrono::steady_clock::now() - start;
    }
    for (size_t i = 0; i < answers.size(); ++i) {
      const std::string found = as_text(batch.kind, answers[i]);
      const Origin& origin = batch.origins[i];
      if (answers[i].valid == 0) ++invalid_;
      if (!options_.with_answers) {
        std::cout << found << '\n';
      } else if (origin.answer && *origin.answer != found) {
        ++disagreements_;
        std::cout << fmt::format("{}: {} {}: expected {}, got {}\n", name, batch.unit,
                                 origin.number, *origin.answer, found);
      }
    }
    if (!std::cout.flush()) throw std::runtime_error("could not write to standard output");
    rows_ += answers.size();
    return !answers.empty();
  }

  std::string backends_used() const {
    const k1b_info info = context_.info();
    const std::string gpu = fmt::format("cuda ({})", info.device_name);
    std::string cpu = fmt::format("cpu ({} threads", info.threads);
    if (info.device_status != K1B_OK)
      cpu += fmt::format("; {}", k1b_status_string(info.device_status));
    cpu += ')';
    if (info.cpu_rows == 0) return info.backend == K1B_BACKEND_CUDA ? gpu : cpu;
    return info.gpu_rows == 0 ? cpu : fmt::format("{} and {}", gpu, cpu);
  }

  client::Context context_;
  ReadOptions options_;
  size_t rows_ = 0;
  size_t invalid_ = 0;
  size_t disagreements_ = 0;
  std::chrono::duration<double> judging_{};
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
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::system_error(errno, std::generic_category(), path);
    if (std::filesystem::is_directory(path))
      throw std::system_error(EISDIR, std::generic_category(), path);
    checker.check(path, file);
  }
  return checker.summarize();
}

}  // namespace k1b::cli
