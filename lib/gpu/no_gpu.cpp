// The GPU backend of a build without CUDA. It cannot be opened, so no other call is ever made.
#include "lib/device/name.h"
#include "lib/gpu/gpu.h"

// NOLINTBEGIN(readability-convert-member-functions-to-static,*-named-parameter)
namespace k1b {

std::string device_name(int) { throw Error{K1B_ERROR_BUILT_WITHOUT_CUDA}; }

struct Gpu::Parts {};

Gpu::Gpu(const k1b_config&, ThreadPool&) { throw Error{K1B_ERROR_BUILT_WITHOUT_CUDA}; }
Gpu::~Gpu() = default;

std::array<Kernels, 3> Gpu::all_kernels() { return {}; }
Track Gpu::track_for(std::optional<Kernels>) { return Track::kCpu; }
Track Gpu::track_for(const Request&) const { return Track::kCpu; }
void Gpu::submit(Request&) {}
void Gpu::help(const Request&, Track) {}
void Gpu::run(AwaitedRequest&, bool) {}
Error Gpu::loss() const { return {K1B_ERROR_BUILT_WITHOUT_CUDA}; }
void Gpu::lose(Error) {}
size_t Gpu::small_rows() const { return 0; }
size_t Gpu::room() const { return 0; }
void Gpu::describe(k1b_info&) const {}

}  // namespace k1b
// NOLINTEND(readability-convert-member-functions-to-static,*-named-parameter)
