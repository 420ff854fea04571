#include "bench/resident.h"

#include "lib/base/stopwatch.h"
#include "lib/gpu/layout.h"
#include "lib/request/columns.h"

namespace k1b::bench {
namespace {

Layout default_layout(const Device& device) {
  return {client::config_for(K1B_BACKEND_CUDA).max_device_memory,
          device.properties().multiprocessors};
}

}  // namespace

ResidentBatch::ResidentBatch(const Workload& workload, size_t count)
    : workload_(workload),
      device_(open_device(0)),
      queue_(device_->create_queue(false)),
      plan_(static_cast<Check>(workload.kind),
            count <= default_layout(*device_).small.rows ? Pace::kSpread : Pace::kBulk,
            static_cast<uint32_t>(count), count / device_->properties().multiprocessors),
      pinned_(device_->allocate(Memory::kPinned, SlotSize{count}.input_bytes())) {
  const HostBatch host(workload, count);
  const client::RowViews& in = host.rows();
  const auto pack = [&](const auto& inputs) {
    const ColumnsOf columns(inputs);
    columns.pack(0, count, 0, pinned_);
    batch_.row_size = static_cast<uint32_t>(columns.row_size());
  };
  const Kind kind = workload.kind;
  if (kind == Kind::kEcdsa) pack(EcdsaInputs{in.digest, in.signature, in.key, in.key_size});
  if (kind == Kind::kRecover) pack(RecoverInputs{in.digest, in.signature, in.selector});
  if (kind == Kind::kSchnorr)
    pack(SchnorrInputs{in.message, in.message_size, in.signature, in.key});
  if (kind == Kind::kTweak) pack(TweakInputs{in.key, in.digest, in.signature, in.selector});

  const Layout layout = default_layout(*device_);
  const SlotSize size = {count};
  const auto allocate = [&](size_t bytes) { return device_->allocate(Memory::kDevice, bytes); };
  uint8_t* rows = allocate(size.input_bytes());
  batch_ = {{.check = static_cast<Check>(kind),
             .message_size = 32,
             .want_address = kind == Kind::kRecover},
            static_cast<uint32_t>(count),
            batch_.row_size,
            plan_.group(),
            rows,
            allocate(size.result_bytes()),
            reinterpret_cast<Job*>(allocate(size.job_bytes())),
            {reinterpret_cast<Affine<>*>(allocate(layout.table_bytes())), layout.table_bits}};
  device_->copy(queue_, rows, pinned_, count * batch_.row_size);
  run(Plan(batch_.generator));
}

void ResidentBatch::wait() {
  while (!device_->is_idle(queue_)) {
  }
}

double ResidentBatch::run(const Plan& plan) {
  const Stopwatch stopwatch;
  for (const Launch& launch : plan) device_->launch(queue_, launch, batch_);
  wait();
  return stopwatch.seconds();
}

bool ResidentBatch::answers_are_right() {
  const size_t size = result_size(batch_.rules);
  device_->copy(queue_, pinned_, batch_.results, batch_.count * size);
  wait();
  for (size_t i = 0; i < batch_.count; ++i) {
    const uint8_t* result = pinned_ + i * size;
    const Verdict verdict = *reinterpret_cast<const Verdict*>(result);
    const client::Answer& expected = workload_.answers[i];
    if (!verdict.bears(plan_.size()) || verdict.valid() != (expected.valid != 0)) return false;
    if (verdict.valid() &&
        !std::equal(result + sizeof verdict, result + size, expected.address.begin()))
      return false;
  }
  return true;
}

}  // namespace k1b::bench
