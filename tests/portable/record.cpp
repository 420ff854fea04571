// Writes a Recording to standard output.
#include <iostream>

#include "programs/generator/constructed.h"
#include "programs/generator/ordinary.h"
#include "programs/generator/transactions.h"
#include "tests/portable/recording.h"

int main() {  // NOLINT(bugprone-exception-escape)
  using namespace k1b;
  test::Recording all;
  vectors::Random random(1);
  for (const Check kind : kChecks) {
    const auto add = [&](auto& set, const client::Row& row) {
      test::Recording::Rows& to = set.at(static_cast<size_t>(kind));
      to.rows.push_back(row);
      to.answers.push_back(vectors::ask_libsecp256k1(kind, row));
      to.low_answers.push_back(vectors::ask_libsecp256k1(kind, row, K1B_HIGH_S_REJECT));
    };
    for (size_t i = 0; i < 600; ++i) {
      client::Row row = vectors::signed_row(kind, random, random.pick({33U, 65U}));
      if (i % 3 == 2) vectors::corrupt(kind, row, random);
      add(all.ordinary, row);
    }
    for (const vectors::Case& each : vectors::constructed_cases(kind, 2, 400))
      add(all.hard, each.row);
    if (kind != Check::kEcdsa && kind != Check::kTweak) continue;
    for (const client::Row& row : vectors::near_misses(kind, random)) add(all.hard, row);
  }
  for (const vectors::TransactionCase& each : vectors::transaction_cases(1, 400)) {
    all.transactions.add(each.bytes);
    all.senders.push_back(each.sender);
  }
  all.transfer([](const void* bytes, size_t size) {
    std::cout.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
  });
  return std::cout.flush() ? 0 : 1;
}
