// The GPU backend. Nothing is allocated after it is opened.
#pragma once

#include <memory>

#include "lib/request/request.h"

namespace k1b {

class Gpu {
 public:
  Gpu(const k1b_config& config, ThreadPool& pool);
  ~Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  // Every set, for the self-test.
  static std::array<Kernels, 3> all_kernels();

  // Needs a head of all the rows, or of at least `small_rows`.
  Track track_for(const Request& request) const;

  // For the library's own rows, which may insist on a set of kernels.
  static Track track_for(std::optional<Kernels> kernels);

  // Returns at once. The request needs its work, its track, no error and no detours.
  void submit(Request& request);

  // Lends this thread to that track until the request is settled, if there is work for it.
  void help(const Request& request, Track track);

  // Submits, helps if it may, and waits.
  void run(AwaitedRequest& request, bool may_help);

  // Why the device is lost, if it is.
  Error loss() const;
  void lose(Error cause);

  size_t small_rows() const;

  // How many bytes of rows and messages it can take at once.
  size_t room() const;

  // Fills in the fields about the device and its memory.
  void describe(k1b_info& info) const;

 private:
  struct Parts;  // Hidden, so that other layers need none of the curve's headers.
  std::unique_ptr<Parts> parts_;
};

}  // namespace k1b
