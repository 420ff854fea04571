// The GPU backend. Nothing is allocated after it is opened.
#pragma once

#include <memory>

#include "lib/request/request.h"

namespace k1b {

// Small requests have slots and a dispatcher of their own, so they never queue behind large ones.
enum class Track { kSmall, kLarge };

class Gpu {
 public:
  Gpu(const k1b_config& config, ThreadPool& pool);
  ~Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  Track track_for(const Work& work) const;

  // Returns at once. The request needs its work, no error and no detours.
  void submit(Request& request, Track track);

  // Lends this thread to the small requests for one chunk, if any wait.
  void help();

  // Submits, helps and waits.
  void run(AwaitedRequest& request, Track track);

  // Why the device is lost, if it is.
  Error loss() const;
  void lose(Error cause);

  size_t small_rows() const;

  // Fills in the fields about the device and its memory.
  void describe(k1b_info& info) const;

 private:
  struct Parts;  // Hidden, so that other layers need none of the curve's headers.
  std::unique_ptr<Parts> parts_;
};

}  // namespace k1b
