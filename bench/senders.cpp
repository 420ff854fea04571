#include "bench/senders.h"

#include <fstream>

#include "bench/timing.h"
#include "bench/workload.h"
#include "lib/base/stopwatch.h"
#include "programs/command/header.h"

namespace k1b::bench {
namespace {

using client::Bytes;
using client::Column;

struct Repeated {
  client::Transactions transactions;
  Bytes addresses;
};

Repeated repeat_file(size_t count) {
  const char* folder = std::getenv("K1BATCH_VECTORS");
  if (folder == nullptr) throw std::runtime_error("K1BATCH_VECTORS is not set");
  std::ifstream file(std::string(folder) + "/ethereum/mainnet_transactions.csv");
  cli::Input input(file);
  const cli::Header header = cli::find_header(input, true);
  cli::CsvParser parser(header.delimiter);
  std::vector<std::pair<Bytes, Bytes>> rows;
  for (std::string_view line; input.next_line(line);) {
    parser.parse(line);
    auto& [transaction, address] = rows.emplace_back();
    client::from_hex(parser.fields()[header.place_of(Column::kTransaction)], transaction);
    client::from_hex(parser.fields()[header.place_of(Column::kAddress)], address);
  }
  Repeated all;
  for (size_t i = 0; i < count; ++i) {
    const auto& [transaction, address] = rows.at(i % rows.size());
    all.transactions.add(transaction);
    all.addresses.insert(all.addresses.end(), address.begin(), address.end());
  }
  return all;
}

Timing time_next_senders(size_t count) {
  size_t first = 0;
  return median_of([&] {
    first = first + 2 * count <= kMillion ? first + count : 0;
    return Timing{static_cast<double>(count),
                  time_senders(context_for(K1B_BACKEND_AUTO), first, count)};
  });
}

}  // namespace

double time_senders(const k1batch::Context& context, size_t first, size_t count) {
  static const Repeated all = repeat_file(kMillion);
  Bytes valid(count, 2);
  Bytes reasons(count, 2);
  Bytes addresses(20 * count, 2);
  const Stopwatch stopwatch;
  const k1b_status status = k1b_ethereum_senders(
      context.get(), count, all.transactions.bytes.data(), &all.transactions.offsets[first], 1,
      K1B_HIGH_S_REJECT, {addresses.data(), 20}, valid.data(), reasons.data());
  const double seconds = stopwatch.seconds();
  k1batch::throw_on_error(status);
  expect(valid == Bytes(count, 1) && reasons == Bytes(count, 0) &&
         std::equal(addresses.begin(), addresses.end(), &all.addresses[20 * first]));
  return seconds;
}

void add_senders() {
  for (const size_t count : {size_t{256}, size_t{8192}, kMillion}) {
    add("senders/mainnet/" + std::to_string(count), [=] { return time_next_senders(count); });
  }
}

}  // namespace k1b::bench
