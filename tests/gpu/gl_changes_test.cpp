#include <gtest/gtest.h>

#include "server/gpu/gl_renderer.hpp"
#include "tests/support/lit_world.hpp"

namespace skulk::test {
namespace {

TEST(GlChanges, EachOutlooksMapHeedsDoorsCoverAndZones) {
  const auto gl = std::make_shared<GlRenderer>(gl::Devices::kAny);
  for (std::uint32_t seed = 0; seed < seeds(4); ++seed) {
    Random random(seed);
    const LitWorld world = lit_world(random, 6);
    // A cell's centre can lie within the raster's precision of a shadow's edge.
    EXPECT_LT(share_of_wrong_cells(world, *world.environment(gl)->snapshot()), 0.001) << seed;
  }
}

TEST(GlChanges, AnyHistoryOfAllKindsOfChangeEqualsAFullRedraw) {
  const auto gl = std::make_shared<GlRenderer>(gl::Devices::kAny);
  for (std::uint32_t seed = 0; seed < seeds(2); ++seed) {
    EXPECT_EQ(first_flaw_in_a_history(100 + seed, 50, gl), "");
  }
}

}  // namespace
}  // namespace skulk::test
