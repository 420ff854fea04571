#include "lib/context/known_answers.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <string_view>
#include <vector>

#include "lib/cpu/cpu.h"
#include "lib/ethereum/transaction_rows.h"
#include "lib/request/columns.h"

namespace k1b {
namespace {

// A valid row, and the bits of one byte that make it invalid when flipped. The row is its columns
// in the order of the C call, and for recovery then the key and the address. But a message is last.
struct KnownAnswer {
  Check check;
  size_t spoiled_byte;
  uint8_t spoiled_bits;
  std::string_view hex;
};

// The first row of each check is an ordinary one.
constexpr KnownAnswer kKnownAnswers[] = {
    // An ordinary row, with a compressed key.
    {Check::kEcdsa, 96, 1,
     "2e2333bb82066086882979f5335cd89d3b73e2cb10dff457fad66222ffc3a8e0"
     "e9877b2a15970ba4d381a2cd2a2a002ab4529a00ddc888cc44c18be0662a9c38"
     "c939ba31b6160d2a39f5a6b85538e2932eaff83e550dd204d80cfd7808c532bb"
     "03df42306e8672b7812987479140df7e71f8af65e58fb17909d9787a3351a89377"},
    // u1*G = u2*Q, with an uncompressed key.
    {Check::kEcdsa, 63, 1,
     "5d09fbddc0b2d268158b444ae378d36f594a5bd26a5508ea3fa7c3abb7dca2af"
     "ed59e3794f3c0c9c689c0c296c5ecd211d21129ea8376140b90d3728a8e9c7c5"
     "629deaf7f48cc23a9e9798bc86b68a329e0ae86c6b742cb2b5985586bf80769e"
     "04df42306e8672b7812987479140df7e71f8af65e58fb17909d9787a3351a89377"
     "159c8cad9ad22a85306901958c642356c5574e4c0f248796e964a30ad9716555"},
    // The key is G, and its multiplier is short.
    {Check::kEcdsa, 0, 1,
     "f7fa2e9769da40cba1ae2129f66fdffc56739aee919b308aff98df1437369a1c"
     "901a6795cd8a88f95ebb5f823d6f7b4055aad0f5f8993d37a50517247f5a9622"
     "48395fc223931f28cf7b8d54f95cb79bb261ec2bd560e4e9f09252e211e7b5c0"
     "0279be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"},
    {Check::kRecover, 96, 2,
     "594e519ae499312b29433b7dd8a97ff068defcba9755b6d5d00e84c524d67b06"
     "f1eec51d72d7203ac2c422dd163422a19cf737e4ae51a43e32a1a1b7cea65f43"
     "3ea7b504908fa2bccdc8f54568d2a02af8311f2bc88288c2e5292f30feb0f3ed"
     "01"
     "04df42306e8672b7812987479140df7e71f8af65e58fb17909d9787a3351a89377"
     "159c8cad9ad22a85306901958c642356c5574e4c0f248796e964a30ad9716555"
     "35778055b8ed7c9c90e4455255e822499b0c0573"},
    {Check::kSchnorr, 96, 1,
     "f1eec51d72d7203ac2c422dd163422a19cf737e4ae51a43e32a1a1b7cea65f43"
     "59ab713e7df1205be85b76f40522b9d799f1d5f4f3a61cb4048da7d5f5c1f6fc"
     "df42306e8672b7812987479140df7e71f8af65e58fb17909d9787a3351a89377"
     "594e519ae499312b29433b7dd8a97ff068defcba9755b6d5d00e84c524d67b06"},
    // A message that does not fit its row, or one block of the hash.
    {Check::kSchnorr, 159, 1,
     "1c7cf0d81283cad50e08092914a6cecefea7a6161a2d8ad6565c5a37243389be"
     "bc3fcf1ad47f8c439c2a88bff002a15c43bbf00004707cbeeee4a18b0303f9f2"
     "f1eec51d72d7203ac2c422dd163422a19cf737e4ae51a43e32a1a1b7cea65f43"
     "f14aae6a0e050b74e4b7b9a5b2ef1a60ceccbbca39b132ae3e8bf88d3a946c6d"
     "8687f3266fd2b626419d8b67dcf1d8d7c0fe72d4919d9bd05efbd37070cfb41a"},
    {Check::kTweak, 96, 1,
     "df42306e8672b7812987479140df7e71f8af65e58fb17909d9787a3351a89377"
     "e3b98a4da31a127d4bde6e43033f66ba274cab0eb7eb1c70ec41402bf6273dd8"
     "ca64a0f3538bec81e73e360fb7c93b89e6f522febab1059680254a994e3568f4"
     "00"},
};

// Each is a y for the first row's key. Its square is x^3 + 7 + 2^k, for k = 21, 84,
// 148 and 212. So a comparison that overlooks any 64-bit word accepts one of them.
constexpr std::string_view kNearMisses[] = {
    "a6fb620d55ffb7f76846876c52ade92361822aa48a8a1da3c834df8ee8070c4f",
    "7c60326ce1b2e07cbf1f5351190ede43818fc728c426b436bf3f645a8125af83",
    "41b7083d876ac2e2484af602b90657514f5b349577fb92b3fcaecbc958588abd",
    "75abd6a039dc8d2d2f1bf9e062b56212517cac125dc2d6388aac7adb0ed7f02d"};

// A legacy transaction for chain 1, and then its sender.
constexpr std::string_view kKnownTransaction =
    "f85d80806c94a6c22daaa0d23241354673cc11d802dc73cc2fc3802f26a06d2fb92b536ed11e7a96bcd5b756ef768f"
    "ee"
    "ce2767911a028ada8f6cd3922b2ea03dc15e1095fcc536058e749f3fca431d41e20d6c5e30a89bffcdd2b78442af11"
    "2a946aa21dfc9a64645a16926b26971b924d540d";

constexpr size_t kKeyOffset = 97;
constexpr size_t kAddressOffset = kKeyOffset + sizeof(Key65);

struct Sample {
  std::array<uint8_t, kAddressOffset + sizeof(Address)> bytes;
  uint32_t last_size;  // Of an ECDSA key, or a message.
  uint8_t expected;
  Key65 key;
  std::array<uint8_t, sizeof(Address)> address;
};

// Returns how many bytes it wrote.
size_t from_hex(std::string_view hex, uint8_t* bytes) {
  for (size_t i = 0; i < hex.size(); i += 2) std::from_chars(&hex[i], &hex[i] + 2, *bytes++, 16);
  return hex.size() / 2;
}

Sample decode(const KnownAnswer& known) {
  Sample sample = {};
  const size_t size = from_hex(known.hex, sample.bytes.data());
  sample.last_size = static_cast<uint32_t>(size - 96);
  sample.expected = 1;
  return sample;
}

Sample spoil(const KnownAnswer& known) {
  Sample sample = decode(known);
  sample.bytes.at(known.spoiled_byte) ^= known.spoiled_bits;
  sample.expected = 0;
  return sample;
}

Sample miss_narrowly(std::string_view y) {
  // The ordinary row, since a vector engine would leave a rare one to the scalar engine's
  // comparison.
  Sample sample = decode(kKnownAnswers[0]);
  sample.bytes.at(96) = 4;
  sample.last_size = 65;
  from_hex(y, &sample.bytes.at(96 + 33));
  sample.expected = 0;
  return sample;
}

// The same rows, with a loss forced on each.
class LosingRows final : public Rows {
 public:
  explicit LosingRows(const Rows& rows) : rows_(rows) {}

  RowShape shape() const override { return rows_.shape(); }
  void pack(size_t first, size_t last, uint8_t* destination, size_t stride) const override {
    rows_.pack(first, last, destination, stride);
    for (; first < last; ++first, destination += stride) {
      reinterpret_cast<RowHeader*>(destination)->force_loss = true;
    }
  }

 private:
  const Rows& rows_;
};

// Needs room for a verdict and a message of each sample.
bool answers(Check check, std::span<Sample> samples, uint8_t* valid, k1b_bytes* messages,
             const Backend& backend) {
  Sample& first = samples.front();
  const auto at = [&](size_t offset) { return k1b_in{&first.bytes.at(offset), sizeof(Sample)}; };
  std::fill_n(valid, samples.size(), 2);
  const auto run = [&](const auto& columns, k1b_out key = {}, k1b_out address = {}) {
    const ColumnRows rows(columns);
    backend({&rows, samples.size(), {valid, key, address}});
  };
  switch (check) {
    case Check::kEcdsa:
      run(EcdsaColumns{at(0), at(32), at(96), {&first.last_size, sizeof(Sample)}, false});
      break;
    case Check::kRecover:
      run(RecoverColumns{at(0), at(32), at(96), false}, {&first.key, sizeof(Sample)},
          {&first.address, sizeof(Sample)});
      break;
    case Check::kSchnorr:
      for (size_t i = 0; i < samples.size(); ++i)
        messages[i] = {&samples[i].bytes.at(96), samples[i].last_size};
      run(MessageColumns{messages, at(0), at(64)});
      break;
    case Check::kTweak:
      run(TweakColumns{at(0), at(32), at(64), at(96)});
      break;
  }
  return std::equal(
      samples.begin(), samples.end(), valid, [&](const Sample& sample, uint8_t verdict) {
        if (verdict != sample.expected) return false;
        return check != Check::kRecover || verdict == 0 ||
               (std::equal(sample.key.begin(), sample.key.end(), &sample.bytes[kKeyOffset]) &&
                std::equal(sample.address.begin(), sample.address.end(),
                           &sample.bytes[kAddressOffset]));
      });
}

bool answers(Check check, std::vector<Sample> samples, const Backend& backend) {
  std::vector<uint8_t> valid(samples.size());
  std::vector<k1b_bytes> messages(samples.size());
  return answers(check, samples, valid.data(), messages.data(), backend);
}

template <class Visit>
void for_each_sample(Check check, Visit visit) {
  for (const KnownAnswer& known : kKnownAnswers) {
    if (known.check != check) continue;
    visit(decode(known));
    visit(spoil(known));
  }
  for (const std::string_view y : kNearMisses) {
    if (check == Check::kEcdsa) visit(miss_narrowly(y));
  }
}

}  // namespace

bool finds_known_sender(const Backend& backend) {
  std::array<uint8_t, kKnownTransaction.size() / 2> bytes{};
  const size_t size = from_hex(kKnownTransaction, bytes.data()) - sizeof(Address);
  const k1b_bytes items[] = {{bytes.data(), size}, {bytes.data(), size - 1}};
  const ethereum::TransactionRows rows({items}, ethereum::Rules::for_transactions(1, true), 1);
  uint8_t valid[] = {2, 2};
  uint8_t addresses[2][sizeof(Address)] = {};
  backend({&rows, 2, {valid, {}, {addresses, sizeof(Address)}}});
  return valid[0] == 1 && valid[1] == 0 &&
         std::equal(bytes.begin() + size, bytes.end(), addresses[0]);
}

bool answers_valid_rows(Check check, size_t count, const Backend& backend) {
  const KnownAnswer* ordinary = kKnownAnswers;
  while (ordinary->check != check) ++ordinary;
  return answers(check, std::vector(count, decode(*ordinary)), backend);
}

bool passes_self_test(const Backend& backend, size_t lanes) {
  for (const Check check : kChecks) {
    std::vector<Sample> samples;
    for_each_sample(check, [&](const Sample& sample) { samples.push_back(sample); });
    // An odd period brings the valid rows to even places and to odd ones.
    samples.push_back(samples.front());
    // Seven groups of recoveries take their roots four, two and one at a time. A third of those
    // rows are malformed, and take no lane.
    const size_t least_rows = check == Check::kRecover ? 7 * lanes * 3 / 2 : 3 * lanes;
    for (size_t i = 0; samples.size() < least_rows; ++i) samples.push_back(samples[i]);
    if (!answers(check, std::move(samples), backend)) return false;
  }
  return finds_known_sender(backend);
}

bool passes_self_test_alone(const Backend& backend) {
  bool right = true;
  for (const Check check : kChecks) {
    for_each_sample(check, [&](Sample sample) {
      uint8_t valid = 0;
      k1b_bytes message = {};
      right = right && answers(check, {&sample, 1}, &valid, &message, backend);
    });
  }
  return right;
}

bool last_resort_passes_self_test() {
  bool any_unjudged = false;
  const bool right = passes_self_test_alone([&](const Work& work) {
    any_unjudged |= run_alone({}, {&work, 0, 1}, 1).any_unjudged;
  });
  if (!right || any_unjudged) return false;
  last_resort::self_test();
  return true;
}

bool repeats_after_a_loss(const std::function<DetourCounts(const Work&)>& gpu) {
  return std::all_of(kChecks.begin(), kChecks.end(), [&](Check check) {
    DetourCounts detours;
    return answers_valid_rows(check, 1,
                              [&](const Work& work) {
                                const LosingRows rows(*work.rows);
                                detours = gpu({&rows, work.count, work.outputs});
                              }) &&
           detours.redone == 1;
  });
}

}  // namespace k1b
