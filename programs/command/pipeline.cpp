#include "programs/command/pipeline.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace k1b::cli {
namespace {

// Of the parsed blocks that have not been emitted.
constexpr size_t kMaxHeldBytes = size_t{600} << 20;

class Pipeline {
 public:
  Pipeline(Source& source, const Stages& stages, size_t threads)
      : source_(source), stages_(stages), threads_(threads) {}

  void run() {
    std::vector<std::jthread> workers;
    try {
      while (workers.size() + 1 < threads_) workers.emplace_back([this] { work(); });
    } catch (const std::system_error&) {  // Those that started will do.
    }
    std::exception_ptr error = error_of(stages_.prepare);
    {
      const std::lock_guard lock(mutex_);
      prepared_ = true;
      failure_ = std::move(error);
    }
    changed_.notify_all();
    work();
    workers.clear();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Block {
    std::optional<ParsedBlock> parsed;
    std::string text;
    size_t bytes = 0;
    std::exception_ptr error;
    bool done = false;  // Judged, or failed.
  };
  using Lock = std::unique_lock<std::mutex>;

  template <class Step>
  static std::exception_ptr error_of(const Step& step) {
    try {
      step();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  template <class Step>
  static std::exception_ptr unlocked(Lock& lock, const Step& step) {
    lock.unlock();
    std::exception_ptr error = error_of(step);
    lock.lock();
    return error;
  }

  // The later stages come first, since they free memory.
  void work() {
    std::string text;
    Lock lock(mutex_);
    while (!failure_ && !(ended_ && blocks_.empty())) {
      if (prepared_ && !emitting_ && !blocks_.empty() && blocks_.front().done) {
        emit(lock);
      } else if (prepared_ && !unjudged_.empty()) {
        judge(lock);
      } else if (!ended_ && !reading_ && has_room()) {
        read_and_parse(lock, text);
      } else {
        changed_.wait(lock);
      }
    }
    changed_.notify_all();
  }

  bool has_room() const {
    return held_bytes_ < kMaxHeldBytes && (!prepared_ || blocks_.size() < 4 * threads_);
  }

  void read_and_parse(Lock& lock, std::string& text) {
    Block& block = blocks_.emplace_back();
    reading_ = true;
    block.error = unlocked(lock, [&] { source_.read(text); });
    reading_ = false;
    ended_ = ended_ || block.error || text.empty();
    changed_.notify_one();
    if (!block.error && !text.empty()) {
      block.error = unlocked(lock, [&] { block.parsed.emplace(source_.parse(text)); });
    }
    if (block.parsed) {
      held_bytes_ += block.bytes = block.parsed->sheet.bytes();
      unjudged_.push_back(&block);
    } else {
      ended_ = block.done = true;
    }
  }

  void judge(Lock& lock) {
    Block& block = *unjudged_.front();
    unjudged_.pop_front();
    block.error = unlocked(lock, [&] { stages_.judge(block.parsed->sheet, block.text); });
    block.done = true;
  }

  void emit(Lock& lock) {
    Block& block = blocks_.front();
    emitting_ = true;
    failure_ = unlocked(lock, [&] {
      if (block.error) std::rethrow_exception(block.error);
      if (block.parsed) stages_.emit(*block.parsed, block.text);
      block.parsed.reset();
    });
    emitting_ = false;
    held_bytes_ -= block.bytes;
    blocks_.pop_front();
    changed_.notify_one();
  }

  Source& source_;
  const Stages& stages_;
  const size_t threads_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Block> blocks_;  // From reading to emitting, in the file's order.
  std::deque<Block*> unjudged_;
  size_t held_bytes_ = 0;
  bool prepared_ = false;
  bool reading_ = false;
  bool emitting_ = false;
  bool ended_ = false;  // Nothing more is to be read.
  std::exception_ptr failure_;
};

}  // namespace

void run_pipeline(Source& source, const Stages& stages, size_t threads) {
  Pipeline(source, stages, threads).run();
}

}  // namespace k1b::cli
