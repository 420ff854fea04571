// A guess that holds has led its script as the plain checks would have.
#include <cstdlib>

#include "tests/support/small_script.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const k1batch::Context& context = *new k1batch::Context([] {
    k1b_config config = k1batch::config_for(K1B_BACKEND_CPU);
    config.threads = 1;
    config.max_cpu_engine = K1B_ENGINE_SCALAR;
    return config;
  }());
  const k1b::test::SmallScript script({data, std::min<size_t>(size, 200)});
  std::vector<bool> guessed;
  if (holds_alone(context, script, guessed) && guessed != script.run()) std::abort();
  return 0;
}
