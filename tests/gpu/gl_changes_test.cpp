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

TEST(GlChanges, TheMapForPlanningIsOfTheBody) {
  const auto gl = std::make_shared<GlRenderer>(gl::Devices::kAny);
  for (std::uint32_t seed = 0; seed < seeds(3); ++seed) {
    Random random(seed);
    const LitWorld world = lit_world(random, 5);
    EXPECT_LT(share_of_wrong_body_cells(world, *world.environment(gl)->snapshot(), 0.5), 0.003)
        << seed;
  }
}

TEST(GlChanges, DrawsAFineMapOfLargeBoundsPageByPage) {
  LitWorld world{.level = {.bounds = {{0, 0}, {4000, 4000}}, .graph_spacing = 400}};
  // Cells are a quarter wide, so pages meet at multiples of 512.
  for (const Vec2 eye : {Vec2{512, 1024}, {1530, 700}, {3999, 3999}}) {
    world.observers.push_back({std::to_string(eye.x), eye, 20, 300, 15, 1, Falloff::kLinear});
  }
  const Outlook body{.sight_radius = 0.5};
  const auto gl = std::make_shared<GlRenderer>(gl::Devices::kAny);
  const ShadingPtr drawn = world.environment(gl)->snapshot()->shading(body);
  const ShadingPtr expected = world.environment()->snapshot()->shading(body);
  ASSERT_EQ(drawn->lighting().map().grid().cell_size, 0.25);

  Random random(1);
  int lit = 0;
  int wrong = 0;
  for (const auto& view : drawn->lighting().views()) {
    for (int i = 0; i < 1000; ++i) {
      const Vec2 place = random.within(view->box().grown(1));
      const double light = expected->lighting().map().sample(place);
      lit += light > 0 ? 1 : 0;
      wrong += std::abs(drawn->lighting().map().sample(place) - light) > 0.01 ? 1 : 0;
    }
  }
  EXPECT_GT(lit, 1000);
  EXPECT_LT(wrong, 6);
}

TEST(GlChanges, AnyHistoryOfAllKindsOfChangeEqualsAFullRedraw) {
  const auto gl = std::make_shared<GlRenderer>(gl::Devices::kAny);
  for (std::uint32_t seed = 0; seed < seeds(2); ++seed) {
    EXPECT_EQ(first_flaw_in_a_history(100 + seed, 50, gl), "");
  }
}

}  // namespace
}  // namespace skulk::test
