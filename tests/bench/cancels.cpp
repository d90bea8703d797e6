// Extreme but legal requests, from a seeded generator, and how soon each notices a cancellation.

#include <fmt/format.h>

#include <ctime>
#include <random>

#include "server/engine/core/parallel.hpp"
#include "server/engine/level/limits.hpp"
#include "server/engine/tactics/tactical_query.hpp"
#include "server/runtime/world.hpp"
#include "tests/bench/parts.hpp"

namespace skulk::bench {
namespace {

/// Makes requests whose sizes are spread evenly over orders of magnitude.
class Extremes {
 public:
  /// Prepares a world, and returns the request to make of it.
  using Request = std::function<void(const CancelCheck&)>;

  Extremes(const Workload& workload, std::uint32_t seed)
      : random_(seed),
        places_(scatter(*workload.level, 20'000)),
        spec_(workload.level->spec()),
        world_(workload.environment({})) {}

  Request build() {
    LevelSpec spec = spec_;
    for (const Obstacle& crate : crates(20'000)) spec.obstacles.push_back(crate);
    spec.graph_spacing = side_ / between(50, 800);
    return [spec](const CancelCheck& cancelled) { const Level level(spec, cancelled); };
  }

  Request edit() {
    add_cameras(1000);
    return [this,
            changes = LevelChanges{.set_obstacles = crates(5000)}](const CancelCheck& cancelled) {
      world_.environment().update(changes, {}, cancelled);
    };
  }

  Request observers() {
    return [this, changes = ObserverChanges{.set = cameras(20'000)}](const CancelCheck& cancelled) {
      world_.environment().update(changes, cancelled);
    };
  }

  Request path() {
    add_cameras(2000);
    PathQuery query{place(), place(), radius(), between(1, limits::kStealthWeight)};
    for (auto goals = count(limits::kOtherGoals); goals > 1; --goals)
      query.other_goals.push_back(place());
    query.cost_landmarks = query.other_goals.size() % 2 == 0;
    if (query.cost_landmarks) query.other_goals.clear();
    return [this, query](const CancelCheck& cancelled) {
      std::ignore = world_.snapshot()->plan(query, cancelled);
    };
  }

  Request timed_path() {
    add_cameras(500);
    const PathQuery query{.start = place(),
                          .goal = place(),
                          .radius = radius(),
                          .stealth_weight = between(1, 1e4),
                          .timing = timing()};
    return [this, query](const CancelCheck& cancelled) {
      std::ignore = world_.snapshot()->plan(query, cancelled);
    };
  }

  Request tactic() {
    add_cameras(500);
    const Shelter shelter{between(1, limits::kHorizonSeconds)};
    const std::vector<Threat> threats{{place()}, {place()}};
    const std::array<decltype(TacticalQuery::question), 4> questions{
        ask::Hide{shelter, threats}, ask::Flee{threats, side_}, ask::Vantage{place(), shelter},
        ask::Alternatives{place()}};
    TacticalQuery query{.question = questions[random_() % 4],
                        .start = place(),
                        .radius = radius(),
                        .max_options = 16};
    if (random_() % 2 == 0) query.timing = timing();
    return [this, query](const CancelCheck& cancelled) {
      std::ignore = world_.snapshot()->run_tactic(query, cancelled);
    };
  }

  Request path_check() {
    add_cameras(2000);
    ask::CheckPath zigzag{{place()}};
    for (auto points = count(limits::kPathPoints - 1); points > 0; --points) {
      zigzag.points.push_back(zigzag.points[0] +
                              Vec2{side_ / 1e4 * static_cast<double>(points % 2), 0});
    }
    return [this, probe = Probe{zigzag}](const CancelCheck& cancelled) {
      std::ignore = world_.snapshot()->probe(probe, cancelled);
    };
  }

  Request step_of_timed_agents() {
    add_cameras(100);
    CrowdChanges crowd{.set_agents = agents(1000)};
    for (AgentSpec& agent : crowd.set_agents) agent.timed = true;
    return step(crowd);
  }

  Request step_of_infiltrators() {
    add_cameras(300);
    CrowdChanges crowd{.set_agents = agents(300)};
    for (AgentSpec& agent : crowd.set_agents) {
      agent.tree = random_() % 2 == 0 ? "infiltrator" : "hide";
      agent.timed = random_() % 2 == 0;
    }
    return step(crowd);
  }

  Request step_of_a_flock() {
    CrowdChanges crowd{.set_agents = agents(20'000)};
    for (AgentSpec& agent : crowd.set_agents) {
      agent.goal.reset();
      agent.steering = {{steer::Social{steer::Social::Kind::kFlock, 2 * side_}}};
    }
    return step(crowd);
  }

  Request step_of_fields() {
    add_cameras(100);
    CrowdChanges crowd;
    for (auto fields = count(16); fields > 0; --fields) {
      crowd.set_fields.push_back({.id = std::to_string(fields),
                                  .goals = {place()},
                                  .cell_size = side_ / between(300, 1000),
                                  .refresh_seconds = 0});
    }
    return step(crowd);
  }

  Request step_of_teams() {
    CrowdChanges crowd{.set_agents = agents(static_cast<std::size_t>(between(100, 20'000)))};
    const auto teams = static_cast<std::size_t>(between(2, limits::kTeams));
    for (std::size_t i = 0; i < teams; ++i) {
      crowd.set_teams.push_back({.id = std::to_string(i),
                                 .probability_map = ProbabilityMapSpec{side_ / between(100, 255)}});
    }
    for (AgentSpec& agent : crowd.set_agents) {
      agent.team = crowd.set_teams[random_() % crowd.set_teams.size()].id;
      agent.eyes = Eyes{.fov_degrees = 90, .range = side_ / 10};
      agent.tree = "guard";
    }
    return step(crowd);
  }

 private:
  double between(double low, double high) {
    return low * std::pow(high / low, std::ldexp(random_(), -32));
  }
  std::size_t count(std::size_t most) {
    return static_cast<std::size_t>(std::ceil(between(0.1, 1) * static_cast<double>(most)));
  }
  Vec2 place() { return places_[random_() % places_.size()]; }
  double radius() { return side_ * between(1e-4, 3e-3); }
  Timing timing() {
    return {.speed = side_ * between(1e-4, 0.1), .margin = between(0.01, limits::kTimeMargin)};
  }

  std::vector<Obstacle> crates(std::size_t most) {
    std::vector<Obstacle> all(count(most));
    for (Obstacle& crate : all) {
      const double size = radius();
      crate = {.shape = {{{0, 0}, {size, 0}, {size, size}, {0, size}}}, .position = place()};
      crate.id = std::to_string(&crate - all.data());
    }
    return all;
  }

  std::vector<Observer> cameras(std::size_t most) {
    std::vector<Observer> all(count(most));
    for (Observer& camera : all) {
      const Vec2 at = place();
      const double third = between(0.3, 10);
      camera = {
          .id = std::to_string(&camera - all.data()),
          .fov_degrees = between(10, 360),
          .range = side_ * between(0.03, 1),
          .patrol = Patrol{{{0, at, 0}, {third, at, 120}, {2 * third, at, 240}, {3 * third, at, 0}},
                           true}};
    }
    return all;
  }
  void add_cameras(std::size_t most) { world_.environment().update({.set = cameras(most)}); }

  std::vector<AgentSpec> agents(std::size_t most) {
    std::vector<AgentSpec> all(count(most));
    const double speed = side_ * between(1e-3, 0.1);
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = {fmt::format("a{}", i), places_[i], place(), side_ / 1000, speed};
    return all;
  }

  Request step(const CrowdChanges& crowd) {
    world_.update_crowd(crowd);
    return [this](const CancelCheck& cancelled) {
      world_.step(limits::kStepSeconds, {}, {}, cancelled);
    };
  }

  std::mt19937 random_;
  std::vector<Vec2> places_;
  LevelSpec spec_;
  double side_ = spec_.bounds.longer_side();
  World world_;
};

/// Runs a request until it ends or has had `milliseconds`. Returns its longest stretch of processor
/// time without a poll, which is the most that it could outlive a cancellation by.
double longest_silence(const Extremes::Request& request, double milliseconds) {
  const auto now = [] { return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
  const double start = now();
  double last = start;
  double longest = 0;
  const CancelCheck poll = [&] {
    const double before = std::exchange(last, now());
    longest = std::max(longest, last - before);
    return last - start > milliseconds;
  };
  try {
    request(poll);
  } catch (const Cancelled&) {
  } catch (const LimitExceeded&) {
  }
  poll();
  return longest;
}

}  // namespace

void measure_cancels(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  const std::vector<std::pair<std::string, Extremes::Request (Extremes::*)()>> kinds{
      {"build", &Extremes::build},
      {"edit", &Extremes::edit},
      {"new observers", &Extremes::observers},
      {"path", &Extremes::path},
      {"timed path", &Extremes::timed_path},
      {"tactic", &Extremes::tactic},
      {"path check", &Extremes::path_check},
      {"step of timed agents", &Extremes::step_of_timed_agents},
      {"step of infiltrators", &Extremes::step_of_infiltrators},
      {"step of a flock", &Extremes::step_of_a_flock},
      {"step of fields", &Extremes::step_of_fields},
      {"step of teams", &Extremes::step_of_teams}};
  std::uint32_t seed = 0;
  for (const auto& [name, make] : kinds) {
    Row row{.what = "longest work without a poll: " + name, .unit = "ms"};
    // Each stage of a build runs once, so a build needs time to reach the last.
    const double milliseconds = 30 * std::pow(workload.rounds, make == &Extremes::build ? 4 : 2);
    for (int round = 0; round < 2 * workload.rounds - 1; ++round) {
      Extremes extremes(workload, ++seed);
      row.ours.values.push_back(longest_silence((extremes.*make)(), milliseconds));
    }
    row.note = fmt::format("worst {:.0f} ms", std::ranges::max(row.ours.values));
    report.rows.push_back(std::move(row));
  }
}

void measure_budgets(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  constexpr double kSeconds = 0.002;
  std::vector<Observer> cameras = guards(*workload.level, 32);
  for (Observer& camera : cameras) {
    const Vec2 at = camera.position;
    camera.patrol = Patrol{{{0, at, 0}, {3, at, 120}, {6, at, 240}, {9, at, 0}}, true};
  }
  const SnapshotPtr snapshot = workload.environment(cameras)->snapshot();
  Row row{.what = "timed query or alternatives with a budget of 2,000 us"};
  Row plain{.what = "stealth query with a budget of 200 us"};
  std::ignore = snapshot->plan(workload.queries[0]);  // Draws the map for the body.
  for (PathQuery query : workload.batch(std::size_t{20} * workload.rounds)) {
    query.budget.max_seconds = kSeconds / 10;
    plain.ours.time([&] { std::ignore = snapshot->plan(query); });
    query.timing = {.speed = workload.level->spec().bounds.longer_side() / 200};
    query.budget.max_seconds = kSeconds;
    row.ours.time([&] { std::ignore = snapshot->plan(query); });
    const TacticalQuery tactic{.question = ask::Alternatives{query.goal},
                               .start = query.start,
                               .radius = query.radius,
                               .timing = query.timing,
                               .max_seconds = kSeconds};
    row.ours.time([&] { std::ignore = snapshot->run_tactic(tactic); });
  }
  report.rows.insert(report.rows.end(), {row, plain});
}

}  // namespace skulk::bench
