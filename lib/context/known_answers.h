// Rows with known answers, for the self-test and for timing the backends.
#pragma once

#include <functional>

#include "lib/request/request.h"

namespace k1b {

using Backend = std::function<void(const Work&)>;

// Gives the backend `count` rows of a check, and returns whether every answer was right. The rows
// are ordinary and valid.
bool answers_valid_rows(Check check, size_t count, const Backend& backend);

// The same for a transaction, whole and cut short.
bool finds_known_sender(const Backend& backend);

// The same for all four checks and a transaction, with invalid rows and rows that take the rare
// paths among them. They repeat to fill several vectors of so many lanes.
bool passes_self_test(const Backend& backend, size_t lanes = 0);

// The same but for the transaction, a row at a time. It allocates nothing.
bool passes_self_test_alone(const Backend& backend);

// Whether the last resort passes that, and its own self-test.
bool last_resort_passes_self_test();

// Forces a lost carry on a row of each check. Returns whether each was redone, and rightly.
bool repeats_after_a_loss(const std::function<DetourCounts(const Work&)>& gpu);

}  // namespace k1b
