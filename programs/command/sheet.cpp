#include "programs/command/sheet.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "programs/command/file_error.h"

namespace k1b::cli {
namespace {

constexpr size_t kAddressSize = 20;

}  // namespace

Sheet::Sheet(const client::Format& format, const Rules& rules, const char* unit, size_t likely_size)
    : format_(format), rules_(rules), unit_(unit) {
  origins_.reserve(likely_size);
  for (const Column input : format.inputs) column(input).reserve(likely_size * width_of(input));
  column(format.answer).reserve(likely_size * width_of(format.answer));
}

size_t Sheet::width_of(Column which) const {
  switch (which) {
    case Column::kPubkey:
      return format_.check == Check::kEcdsa ? 65 : 32;
    case Column::kSignature:
      return 64;
    case Column::kRecoveryId:
    case Column::kParity:
      return 1;
    case Column::kAddress:
      return kAddressSize;
    case Column::kMessage:
    case Column::kTransaction:
    case Column::kValid:
      return 0;
    default:
      return 32;
  }
}

uint8_t* Sheet::grow(Column which) {
  Bytes& bytes = column(which);
  bytes.resize(bytes.size() + width_of(which));
  return &bytes[bytes.size() - width_of(which)];
}

Value Sheet::cell(Column which, size_t row) const {
  if (column(which).empty()) return {};
  return Value(column(which)).subspan(row * width_of(which), width_of(which));
}

Value Sheet::blob(size_t row) const { return blobs_.size() == 0 ? Value{} : blobs_[row]; }

std::vector<k1b_bytes> Sheet::blob_views() const {
  std::vector<k1b_bytes> views(blobs_.size());
  for (size_t row = 0; row < views.size(); ++row) views[row] = k1batch::bytes_of(blob(row));
  return views;
}

void Sheet::start_row(size_t origin, Expectation expectation, Value address) {
  origins_.push_back(origin);
  expectations_.push_back(expectation);
  if (gives_addresses()) std::copy(address.begin(), address.end(), grow(Column::kAddress));
}

const Flaw* Sheet::read_signature(Value value, uint8_t* signature64) const {
  Encoding encoding = rules_.encoding;
  if (format_.check == Check::kRecover) encoding = Encoding::kForRecovery;
  if (format_.check == Check::kSchnorr) encoding = Encoding::kSchnorr;
  forms::Compact compact;
  const Flaw* flaw = forms::read_signature(value, encoding, high_s(), compact);
  std::ranges::copy(compact, signature64);
  // Lax DER is Bitcoin's, whose rule is known.
  const bool needs_a_rule = (encoding == Encoding::kDer || encoding == Encoding::kCompact) &&
                            !rules_.high_s && rules_.asks_for_high_s;
  if (needs_a_rule && flawed_rows_end_ < size() && forms::has_high_s(compact)) {
    throw FileError(origins_.back(),
                    "the signature has a high s, which libsecp256k1 rejects and some chains allow: "
                    "use --high-s accept or --high-s reject");
  }
  return flaw;
}

void Sheet::put(Column which, Value value) {
  if (width_of(which) == 0) return blobs_.add(value);
  uint8_t* destination = grow(which);
  const Flaw* flaw = nullptr;
  if (which == Column::kSignature) {
    flaw = read_signature(value, destination);
  } else if (width_of(which) == 65) {
    flaw = forms::of_key(value);
    key_sizes_.push_back(static_cast<uint32_t>(value.size()));
    std::copy_n(value.begin(), std::min<size_t>(value.size(), 65), destination);
  } else if (value.size() == 32) {
    std::copy(value.begin(), value.end(), destination);
  } else {
    flaw = forms::of_x_only_key(value, format_.check == Check::kSchnorr);
    std::fill_n(destination, 32, 0xff);  // Which is no x.
  }
  note(size() - 1, which, flaw);
}

void Sheet::put(Column which, uint64_t number) {
  *grow(which) = static_cast<uint8_t>(std::min<uint64_t>(number, 255));
  note(size() - 1, which,
       which == Column::kParity ? forms::of_parity(number) : forms::of_recovery_id(number));
}

void Sheet::note(size_t row, Column which, const Flaw* flaw) {
  if (flaw == nullptr || row < flawed_rows_end_) return;
  flawed_rows_end_ = row + 1;
  Sightings& seen = flaws_[{which, flaw}];
  if (seen.count++ == 0) seen.first = origins_[row];
  if (expectations_[row] != Expectation::kInvalid) ++seen.unexpected;
}

size_t Sheet::bytes() const {
  return std::accumulate(columns_.begin(), columns_.end(), blobs_.bytes.capacity() + 32 * size(),
                         [](size_t sum, const Bytes& each) { return sum + each.capacity(); });
}

k1b_high_s Sheet::high_s() const {
  return rules_.high_s.value_or(format_.check ? K1B_HIGH_S_ACCEPT : K1B_HIGH_S_REJECT);
}

client::Row Sheet::row(size_t index) const {
  client::Row row;
  const auto copy = [&](Column from, auto& to) {
    const Value value = cell(from, index);
    if (!value.empty()) std::memcpy(&to, value.data(), std::min(value.size(), sizeof to));
  };
  copy(Column::kDigest, row.digest);
  copy(Column::kSignature, row.signature);
  copy(format_.check == Check::kTweak ? Column::kInternalKey : Column::kPubkey, row.key);
  copy(Column::kRecoveryId, row.recovery_id);
  copy(Column::kTweak, row.tweak);
  copy(Column::kOutputKey, row.output_key);
  copy(Column::kParity, row.parity);
  if (!key_sizes_.empty()) row.key_size = key_sizes_[index];
  row.message.assign(blob(index).begin(), blob(index).end());
  return row;
}

void Sheet::judge(const k1batch::Context& context) {
  if (size() == 0) return;
  valid_.resize(size());
  if (gives_addresses()) addresses_.resize(kAddressSize * size());
  if (!format_.check) return judge_transactions(context);
  const std::vector<k1b_bytes> messages = blob_views();
  const auto in = [&](Column which) { return k1b_in{column(which).data(), width_of(which)}; };
  const client::RowViews rows = {
      .digest = in(Column::kDigest),
      .signature = in(Column::kSignature),
      .key = in(format_.check == Check::kTweak ? Column::kInternalKey : Column::kPubkey),
      .key_size = {key_sizes_.data(), sizeof(uint32_t)},
      .recovery_id = in(Column::kRecoveryId),
      .tweak = in(Column::kTweak),
      .output_key = in(Column::kOutputKey),
      .parity = in(Column::kParity),
      .message = {},
      .message_size = 0,
      .messages = messages.data()};
  k1batch::throw_on_error(client::call(context.get(), *format_.check, size(), rows, high_s(),
                                       {valid_.data(), {}, {addresses_.data(), kAddressSize}}));
}

void Sheet::judge_transactions(const k1batch::Context& context) {
  const std::vector<client::Sender> senders =
      client::senders_of(context, blobs_, rules_.chain_id, high_s());
  for (size_t row = 0; row < size(); ++row) {
    valid_[row] = senders[row].reason == K1B_REASON_NONE ? 1 : 0;
    std::ranges::copy(senders[row].address, &addresses_[kAddressSize * row]);
    note(row, Column::kTransaction, forms::of_transaction(blob(row), senders[row].reason));
  }
  if (!rules_.with_hashes) return;
  hashes_.resize(size());
  context.ethereum_hashes(blob_views(), hashes_);
}

size_t Sheet::invalid_count() const {
  return static_cast<size_t>(std::count(valid_.begin(), valid_.end(), 0));
}

bool Sheet::agrees(size_t row) const {
  if (expectations_[row] == Expectation::kEither) return true;
  if ((expectations_[row] == Expectation::kValid) != (valid_[row] != 0)) return false;
  const Value expected = cell(Column::kAddress, row);
  return expected.empty() ||
         std::equal(expected.begin(), expected.end(), &addresses_[kAddressSize * row]);
}

void Sheet::append_answer(size_t row, std::string& text) const {
  if (valid_[row] != 0 && gives_addresses()) {
    client::append_hex(Value(addresses_).subspan(kAddressSize * row, kAddressSize), text);
  } else {
    text += valid_[row] != 0 ? '1' : '0';
  }
  if (hashes_.empty()) return;
  text += ',';
  if (!blob(row).empty()) client::append_hex(hashes_[row], text);
}

std::string Sheet::expected_answer(size_t row) const {
  if (expectations_[row] == Expectation::kInvalid) return "0";
  return gives_addresses() ? client::to_hex(cell(Column::kAddress, row)) : "1";
}

}  // namespace k1b::cli
