// Searches among many links, judged by walks in the same level without any link.

#include <gmock/gmock.h>

#include "tests/support/feature_levels.hpp"

namespace skulk::test {
namespace {

constexpr double kBodyRadius = 0.2;

/// The least costs between places, by Floyd and Warshall's algorithm. The places are the ends of
/// the links in order, and then `others`.
std::vector<std::vector<double>> least_costs(const Snapshot& bare, const std::vector<Link>& links,
                                             const std::vector<Vec2>& others, double weight) {
  std::vector<Vec2> places;
  for (const Link& link : links) places.insert(places.end(), {link.from, link.to});
  places.insert(places.end(), others.begin(), others.end());
  std::vector costs(places.size(), std::vector<double>(places.size()));
  for (std::size_t a = 0; a < places.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const Path walk = bare.plan({places[a], places[b], kBodyRadius, weight});
      costs[a][b] = costs[b][a] = walk.status == PathStatus::kFound ? walk.cost : kInfinity;
    }
  }
  for (std::size_t i = 0; i < links.size(); ++i) {
    const double price = links[i].cost.value_or(distance(links[i].from, links[i].to));
    costs[2 * i][2 * i + 1] = std::min(costs[2 * i][2 * i + 1], price);
    if (!links[i].one_way) costs[2 * i + 1][2 * i] = std::min(costs[2 * i + 1][2 * i], price);
  }
  for (std::size_t via = 0; via < places.size(); ++via) {
    for (std::vector<double>& from : costs) {
      for (std::size_t to = 0; to < places.size(); ++to)
        from[to] = std::min(from[to], from[via] + costs[via][to]);
    }
  }
  return costs;
}

/// The probe accepts a link only in a direction that it can be taken in.
bool is_walkable(const Snapshot& snapshot, const Path& path) {
  return !std::get<PathCheckAnswer>(
              snapshot.probe({ask::CheckPath{path.points, path.links}, kBodyRadius}))
              .block;
}

TEST(AnyLinks, GiveAboutTheBestChainOfWalksAndLinks) {
  double sum = 0;
  int found = 0;
  int chains = 0;
  for (std::uint32_t seed = 0; seed < seeds(12); ++seed) {
    Random random(seed);
    LevelSpec level = any_level(random);
    if (seed % 3 == 0) level.graph_spacing = 3;
    std::vector<Link> links = random_links(random, level, 8, 0.25);
    links[1].from = links[0].to;
    for (std::size_t i = 0; i < 5; ++i) links[i].cost = random.between(0, 4);
    const std::vector<Observer> observers = random_observers(random, level, seed % 2 == 0 ? 12 : 2);
    std::vector<Vec2> ends(4);
    for (Vec2& end : ends) end = free_point(random, level, 0.25);
    const double weight = seed % 4 == 3 ? 0 : 5;
    const auto costs = least_costs(*snapshot_of(level, observers), links, ends, weight);
    const SnapshotPtr snapshot = snapshot_of(level, observers, {.links = links});
    for (std::size_t trip = 0; trip < ends.size() * ends.size(); ++trip) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", trip " << trip);
      const std::size_t from = trip / ends.size();
      const std::size_t to = trip % ends.size();
      if (from == to) continue;
      const double best = costs[2 * links.size() + from][2 * links.size() + to];
      const Path path = snapshot->plan({ends[from], ends[to], kBodyRadius, weight});
      ASSERT_EQ(path.status, best < kInfinity ? PathStatus::kFound : PathStatus::kUnreachable);
      if (best == kInfinity) continue;
      EXPECT_TRUE(is_walkable(*snapshot, path));
      EXPECT_LE(path.cost, 1.15 * best + 0.5);
      sum += path.cost / best;
      ++found;
      chains += static_cast<int>(path.links.size() > 1);
    }
  }
  EXPECT_GT(chains, 10);
  EXPECT_LE(sum / found, 1.01);
}

/// A hall below a row of 100 shut cells. A one-way link leads from `hub` into each cell.
SnapshotPtr cells_reached_from(Vec2 hub, const std::vector<Obstacle>& more) {
  LevelSpec level{{{0, 0}, {100, 20}}, more};
  level.graph_spacing = 4;
  level.obstacles.push_back(block(0, 18, 100, 19));
  Features features{.links = {{"in", {5, 5}, hub, true, 1}}};
  for (int cell = 0; cell < 100; ++cell) {
    level.obstacles.push_back(block(cell - 0.1, 19, cell + 0.1, 20));
    features.links.push_back({std::to_string(cell), hub, {cell + 0.5, 19.5}, true, 2});
  }
  return snapshot_of(level, {}, features);
}

TEST(Links, EachOfManyFromOnePlaceCanBeTaken) {
  constexpr Vec2 kHub{60.5, 8.5};
  Obstacle closet = block(59, 7, 62, 10);
  closet.shape.holes = {block(60, 8, 61, 9).shape.outline};
  for (const SnapshotPtr& snapshot :
       {cells_reached_from(kHub, {}), cells_reached_from(kHub, {closet})}) {
    for (int cell = 0; cell < 100; cell += 9) {
      PathQuery query{{5, 4}, {cell + 0.5, 19.5}, kBodyRadius};
      EXPECT_NEAR(snapshot->plan(query).cost, 1 + 1 + 2, 1e-6) << cell;
      EXPECT_EQ(snapshot->plan({query.goal, query.start, kBodyRadius}).status,
                PathStatus::kUnreachable);
      query.start = kHub;
      EXPECT_NEAR(snapshot->plan(query).cost, 2, 1e-6) << cell;
    }
  }
}

TEST(Links, AHugePriceLeavesTheWalksAsGood) {
  const LevelSpec level{{{0, 0}, {20, 10}}, {block(9, 0, 11, 10)}};
  for (const double price : {1.0, 1e4, 1e6, 1e8, 1e12}) {
    const Path path =
        snapshot_of(level, {{"guard", {15, 1}, 90, 60}},
                    {.links = {{.id = "vent", .from = {8, 5}, .to = {12, 5}, .cost = price}}})
            ->plan({{2, 5}, {18, 5}, 0.3});
    EXPECT_EQ(path.exposure, 0) << price;
    EXPECT_NEAR(path.cost - price, 16.58, 0.01) << price;
  }
}

TEST(Links, AgentsOfOtherProfilesAndSizesDoNotShareThem) {
  const Link hatch{"hatch", {2, 5}, {8, 5}, false, 1, 0.3, {"low"}};
  const SnapshotPtr snapshot = snapshot_of(room(), {}, {.links = {hatch}});
  for (int round = 0; round < 2; ++round) {
    for (int extra = 0; extra < 40; ++extra) {
      PathQuery query{{1, 5}, {9, 5}, extra % 3 == 0 ? 0.4 : kBodyRadius};
      query.profile.filter.prices = {{"low", 1, extra / 10.0}};
      EXPECT_NEAR(snapshot->plan(query).cost, extra % 3 == 0 ? 8 : 3 + extra / 10.0, 1e-6);
    }
  }
}

}  // namespace
}  // namespace skulk::test
