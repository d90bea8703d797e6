#include <gtest/gtest.h>

#include <filesystem>

#include "client/levels/file.hpp"
#include "tests/fuzz/targets.hpp"

namespace skulk::fuzz {
namespace {

namespace fs = std::filesystem;

class Corpus : public testing::TestWithParam<std::size_t> {};

// A seed that is refused would lead the fuzzer no further than the first check.
TEST_P(Corpus, IsTakenOrClearlyRefusedAsItsNamesSay) {
  const Target& target = kTargets[GetParam()];
  int taken = 0;
  for (const fs::path& file : fs::directory_iterator(fs::path(CORPUS) / target.name)) {
    SCOPED_TRACE(file);
    const bool good = !file.filename().string().starts_with("bad-");
    EXPECT_EQ(target.run(read_file(file)), good);
    taken += good ? 1 : 0;
  }
  EXPECT_GT(taken, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Corpus, testing::Range<std::size_t>(0, kTargets.size()),
                         [](const auto& test) { return std::string(kTargets[test.param].name); });

}  // namespace
}  // namespace skulk::fuzz
