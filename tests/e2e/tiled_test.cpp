#include "client/levels/file.hpp"
#include "skulk/v1/path.pb.h"
#include "tests/e2e/outcomes.hpp"

namespace skulk::test {
namespace {

const std::string kEmbassy = SCENARIOS "embassy.tmx";

/// The ids of a path's links, then of its doors.
Words ways_of(const v1::Path& path) {
  Words ways;
  for (const v1::LinkUse& link : path.links()) ways.push_back(link.link_id());
  for (const v1::DoorUse& door : path.doors()) ways.push_back(door.door_id());
  return ways;
}

TEST(Embassy, IsRobbedByTheVentAndTheKey) {
  const Scratch scratch;
  const std::string image = scratch.path("embassy.png");
  const auto response =
      reply<v1::PlanPathsResponse>(skulk({"plan", kEmbassy, "--json", "--image", image}));

  ASSERT_EQ(response.paths_size(), 3);
  for (const v1::Path& path : response.paths()) EXPECT_EQ(path.status(), v1::PATH_STATUS_FOUND);
  EXPECT_EQ(ways_of(response.paths(0)), Words{"vent"});
  EXPECT_EQ(ways_of(response.paths(1)), Words{"front door"}) << "it is too big for the vent";
  EXPECT_EQ(ways_of(response.paths(2)), Words{"vault door"});
  EXPECT_THAT(read_file(image), testing::StartsWith("\x89PNG"));
}

TEST(Embassy, KeepsItsVaultFromAnotherKey) {
  const Scratch scratch;
  const std::string level = scratch.write(
      "embassy.tmx",
      replaced(read_file(kEmbassy), "value=\"brass\"/>\n   </", "value=\"iron\"/>\n   </"));

  const auto response = from_json<v1::PlanPathsResponse>(skulk({"plan", level, "--json"}).out);

  ASSERT_EQ(response.paths_size(), 3);
  EXPECT_EQ(response.paths(2).status(), v1::PATH_STATUS_UNREACHABLE);
}

}  // namespace
}  // namespace skulk::test
