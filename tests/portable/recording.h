// Rows and their right answers in a file, for systems where the oracles' libraries are not at hand.
#pragma once

#include <cstddef>

#include "programs/shared/calls.h"

namespace k1b::test {

struct Recording {
  struct Rows {
    std::vector<client::Row> rows;
    std::vector<client::Answer> answers;      // With a high s accepted,
    std::vector<client::Answer> low_answers;  // and with it rejected.
  };

  // For each check.
  std::array<Rows, 4> ordinary;  // Every third is corrupted.
  std::array<Rows, 4> hard;      // Constructed rows, and near misses.

  client::Transactions transactions;
  std::vector<client::Sender> senders;

  // Calls copy(bytes, size) on each part, to read it or to write it.
  template <class Copy>
  void transfer(Copy copy) {
    const auto resized = [&](auto& items) -> auto& {
      size_t count = items.size();
      copy(&count, sizeof count);
      items.resize(count);
      return items;
    };
    const auto plain = [&](auto& items) {
      resized(items);
      copy(items.data(), items.size() * sizeof items[0]);
    };
    for (auto* set : {&ordinary, &hard}) {
      for (Rows& each : *set) {
        for (client::Row& row : resized(each.rows)) {
          copy(&row, offsetof(client::Row, message));
          plain(row.message);
        }
        plain(each.answers);
        plain(each.low_answers);
      }
    }
    plain(transactions.bytes);
    plain(transactions.offsets);
    plain(senders);
  }
};

}  // namespace k1b::test
