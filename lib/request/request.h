// Rows on their way through a backend.
#pragma once

#include <optional>

#include "lib/base/error.h"
#include "lib/base/thread_pool.h"
#include "lib/request/outputs.h"
#include "lib/request/rows.h"
#include "lib/system/sleeper.h"

namespace k1b {

// A set of the GPU's kernels. Only its side knows them.
enum class Kernels;

// Rows to judge, and where their results go. A backend needs at least one.
struct Work {
  const Rows* rows = nullptr;
  size_t count = 0;
  Outputs outputs = {};
  size_t blanks = 0;  // Rows that only hold the place of some that are judged apart.
};

// A request's first rows, and what they need besides. That takes a look at each, so it is done
// once.
struct Head {
  size_t count = 0;
  Extra extra = {};

  static Head of(const Work& work, size_t most_rows) {
    const size_t count = std::min(work.count, most_rows);
    return {count, work.rows->extra(0, count)};
  }
};

struct DetourCounts {
  size_t any = 0;
  size_t redone = 0;

  void operator+=(const DetourCounts& more) {
    any += more.any;
    redone += more.redone;
  }
};

// The ways that a request can take. On the GPU, small requests have slots and a dispatcher of their
// own, so that they never queue behind large ones.
enum class Track { kCpu, kSmall, kLarge };

// Work that no thread needs to stay with. From its submission until `on_settled`, it belongs to
// its track.
class Request {
 public:
  // No thread touches its rows or outputs any more. This runs on whichever thread collected the
  // last of them, so it must be quick, and run none of the program's code. It may leave a task for
  // the pool.
  virtual void on_settled(List<Task>& tasks) noexcept = 0;

  Work work;
  Head head;                               // Empty unless the context has looked at it.
  std::atomic<Track> track = Track::kCpu;  // The context's choice.
  bool is_timed = false;                   // For its break-even.
  std::optional<Kernels> kernels;  // The self-test chooses. For others, the dispatcher does.
  Error error;                     // If it failed, the outputs are partly written.
  DetourCounts detours;

  // The backlog's own. Only the first may be read meanwhile.
  std::atomic<bool> is_settled = true;
  RowShape shape;
  size_t given = 0;    // Rows that have gone into chunks.
  size_t settled = 0;  // Rows whose chunks have come back or failed.
  Request* next = nullptr;

 protected:
  ~Request() = default;
};

// The request of a blocking call.
class AwaitedRequest final : public Request {
 public:
  explicit AwaitedRequest(const Work& its_work) { work = its_work; }

  void wait() { caller_.sleep(); }
  void on_settled(List<Task>& /*tasks*/) noexcept override { caller_.wake(); }

 private:
  Sleeper caller_;
};

}  // namespace k1b
