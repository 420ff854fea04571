// What backend_test.h declares, and needs the oracles' libraries or fork().
#include <sys/wait.h>
#include <unistd.h>

#include "programs/generator/ordinary.h"
#include "tests/support/backend_test.h"

namespace k1b::test {

void BackendTest::expect_libsecp256k1s_answers(Check kind, const std::vector<Row>& rows,
                                               k1b_high_s high_s) {
  std::vector<Answer> expected;
  expected.reserve(rows.size());
  for (const Row& row : rows) expected.push_back(vectors::ask_libsecp256k1(kind, row, high_s));
  expect_answers(kind, rows, expected, high_s);
}

void expect_in_child(const std::function<void()>& work) {
  static_cast<void>(std::fflush(stdout));
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    work();
    static_cast<void>(std::fflush(stdout));
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

Sample::Sample(Check its_kind, size_t count, uint64_t seed) : kind(its_kind) {
  vectors::Random random(seed);
  for (size_t i = 0; i < count; ++i) {
    Row& row = rows.emplace_back(vectors::signed_row(kind, random, random.pick({33U, 65U})));
    if (i % 3 == 2) vectors::corrupt(kind, row, random);
    answers.push_back(vectors::ask_libsecp256k1(kind, row));
  }
}

}  // namespace k1b::test
