// Both DER readers: against libsecp256k1, the model of lax DER, and each other.
#include <cstdlib>

#include "k1batch.h"
#include "programs/generator/oracles.h"
#include "tests/support/lax_der_model.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using k1b::test::Signature;
  Signature strict = {1};
  Signature lax = {1};
  const bool is_strict = k1b_signature_from_der(data, size, strict.data()) != 0;
  const bool is_lax = k1b_signature_from_der_lax(data, size, lax.data()) != 0;
  const std::optional<Signature> model = k1b::test::lax_der_model({data, size});
  if (is_lax != model.has_value() || lax != model.value_or(Signature{})) std::abort();
  const std::optional<Signature> right = k1b::vectors::from_der({data, size});
  if (is_strict != right.has_value() || strict != right.value_or(Signature{})) std::abort();

  // A strict signature that could verify has one encoding, which OpenSSL gives.
  const auto nonzero = [](std::span<const uint8_t> half) {
    return k1b::vectors::Int::from_bytes(half) != 0;
  };
  if (nonzero(std::span(strict).first(32)) && nonzero(std::span(strict).last(32)) &&
      (strict != lax || k1b::vectors::to_der(strict) != k1b::client::Bytes(data, data + size))) {
    std::abort();
  }
  return 0;
}
