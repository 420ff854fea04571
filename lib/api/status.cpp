// The sentence for each status.
#include "k1batch.h"

const char* k1b_status_string(k1b_status status) {
  switch (status) {
    case K1B_OK:
      return "ok";
    case K1B_ERROR_NULL_POINTER:
      return "a required pointer is null";
    case K1B_ERROR_SIZE_OVERFLOW:
      return "count times stride runs past the address space";
    case K1B_ERROR_SHORT_STRIDE:
      return "an output's stride is shorter than its item";
    case K1B_ERROR_HIGH_S_RULE:
      return "high_s must be K1B_HIGH_S_ACCEPT or K1B_HIGH_S_REJECT";
    case K1B_ERROR_MESSAGE_TOO_LONG:
      return "the message is longer than the limit of 65,536 bytes";
    case K1B_ERROR_BAD_CONFIG:
      return "the config did not come from k1b_config_init, or has a field out of range";
    case K1B_ERROR_BAD_OFFSETS:
      return "an offset is below the one before it";
    case K1B_ERROR_BATCH_IN_FLIGHT:
      return "the batch is in flight";
    case K1B_ERROR_BATCH_NOT_FINISHED:
      return "the batch has no results: it is in flight, or has changed since it was submitted";
    case K1B_ERROR_BATCH_FULL:
      return "the batch is at its limit of 4,194,304 rows, or of 256 MiB of messages and "
             "transactions";
    case K1B_ERROR_BATCH_LACKS_A_ROW:
      return "an add to the batch has failed, so it must be cleared before it is submitted";
    case K1B_ERROR_NO_SUCH_ROW:
      return "the batch has no row with that number";
    case K1B_ERROR_HOST_MEMORY:
      return "out of host memory or address space";
    case K1B_ERROR_DEVICE_MEMORY:
      return "out of GPU memory";
    case K1B_ERROR_THREADS:
      return "the system refused to start a thread";
    case K1B_ERROR_UNKNOWN_FORM:
      return "the form must be one of the K1B_FORM_ constants";
    case K1B_ERROR_BAD_RLP:
      return "the bytes are not canonical RLP of that form";
    case K1B_ERROR_NO_ROOM:
      return "there are more items than the capacity";
    case K1B_ERROR_BUILT_WITHOUT_CUDA:
      return "this build of k1batch has no CUDA backend";
    case K1B_ERROR_BUILT_WITHOUT_LIBSECP256K1:
      return "this build of k1batch has no libsecp256k1, and so no reference backend";
    case K1B_ERROR_NO_DRIVER:
      return "no NVIDIA driver is installed";
    case K1B_ERROR_OLD_DRIVER:
      return "the NVIDIA driver is too old for this build, or does not match its kernel module";
    case K1B_ERROR_NO_DEVICE:
      return "there is no CUDA device with that number";
    case K1B_ERROR_UNSUPPORTED_DEVICE:
      return "this build has no code for the GPU's architecture: build for it, from Blackwell on "
             "with CUDA 13.2.2 or later";
    case K1B_ERROR_DEVICE_UNAVAILABLE:
      return "the GPU is reserved, prohibited by its compute mode or by MPS, or not ready";
    case K1B_ERROR_FORKED:
      return "this process was forked after the context was opened or CUDA was used, and neither "
             "threads nor CUDA survive fork()";
    case K1B_ERROR_STATIC_PROGRAM:
      return "the program is linked statically, so it cannot load the NVIDIA driver";
    case K1B_ERROR_DRIVER_START:
      return "the NVIDIA driver did not start, as happens without the nvidia-uvm module or its "
             "devices";
    case K1B_ERROR_DEVICE_FAULT:
      return "the GPU reported a fault, or a row failed its self-check";
    case K1B_ERROR_DEVICE_TIMEOUT:
      return "the GPU did not answer within the timeout";
    case K1B_ERROR_STALE_OUTPUT:
      return "the GPU returned output that is damaged, or is not for these rows";
    case K1B_ERROR_SELF_TEST:
      return "the self-test gave a wrong answer";
    case K1B_ERROR_CPU_FAULT:
      return "a row failed its self-check on the CPU twice, so the CPU or the memory is faulty";
    case K1B_ERROR_INTERNAL:
      return "an internal error in k1batch";
    default:
      return "an unknown status";
  }
}
