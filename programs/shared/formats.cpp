#include "programs/shared/formats.h"

#include "programs/shared/row.h"

namespace k1b::client {

std::string Format::header() const {
  std::string text;
  for (const Column column : inputs) text.append(text.empty() ? "" : ",").append(name_of(column));
  return text;
}

const std::vector<Format>& formats() {
  using enum Column;
  const auto of = [](Check check, std::vector<Column> inputs, Column answer) {
    return Format{k1b::name_of(check), check, std::move(inputs), answer};
  };
  static const std::vector<Format> all = {
      of(Check::kEcdsa, {kPubkey, kDigest, kSignature}, kValid),
      of(Check::kRecover, {kDigest, kSignature, kRecoveryId}, kAddress),
      of(Check::kSchnorr, {kPubkey, kMessage, kSignature}, kValid),
      of(Check::kTweak, {kInternalKey, kTweak, kOutputKey, kParity}, kValid),
      {"ethereum", std::nullopt, {kTransaction}, kAddress}};
  return all;
}

}  // namespace k1b::client
