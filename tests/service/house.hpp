#pragma once

#include "tests/service/fixture.hpp"

namespace skulk::test {

/// A server whose requests go to the environment "house", 20 x 10.
///
///     +----#----+
///     |    n    |   n the door "north", from (10, 7) to (10, 9)
///     |    #    |   # a wall from x = 9 to 11
///     | g  s    |   s the door "south", from (10, 1) to (10, 3)
///     +----#----+   g "guard" of the team "red" at (2, 2), who sees all round
class House : public ServiceTest {
 protected:
  void SetUp() override {
    ServiceTest::SetUp();
    environment_id = "house";
    call(&Stub::CreateEnvironment, R"(
      environment {
        id: "house" bounds {max {x: 20 y: 10}} cell_size: 0.1
        obstacles {box {min {x: 9 y: 0} max {x: 11 y: 1}}}
        obstacles {box {min {x: 9 y: 3} max {x: 11 y: 7}}}
        obstacles {box {min {x: 9 y: 9} max {x: 11 y: 10}}}
        doors {id: "south" from {x: 10 y: 1} to {x: 10 y: 3} tags: "main"}
        doors {id: "north" from {x: 10 y: 7} to {x: 10 y: 9}}
      }
      observers {id: "guard" team: "red" position {x: 2 y: 2}})");
  }

  v1::UpdateLevelResponse change(const std::string& changes) {
    return call(&Stub::UpdateLevel, "changes {" + changes + "}");
  }

  /// From (4, 2) to (18, 2): 14 units through the south door.
  static inline const std::string kAcross =
      "start {x: 4 y: 2} goal {x: 18 y: 2} radius: 0.25 stealth_weight: 0 ";

  v1::Path across(const std::string& fields = "") {
    return call(&Stub::PlanPath, "query {" + kAcross + fields + "}").path();
  }

  v1::ProbeResult probe(const std::string& fields) {
    return call(&Stub::RunProbes, "probes {" + fields + "}").results().at(0);
  }

  /// Of (18, 2), which the guard sees through the south door.
  double visibility_beyond(const std::string& fields = "") {
    return call(&Stub::GetVisibility, "points {x: 18 y: 2} " + fields).points().at(0).visibility();
  }
};

/// Matches a path by the one door that it passes.
inline testing::Matcher<v1::Path> passes(const std::string& door) {
  return testing::Property("doors", &v1::Path::doors,
                           ElementsAre(testing::Property("id", &v1::DoorUse::door_id, door)));
}

/// Matches a point to within a thousandth.
inline testing::Matcher<v1::Point> is_at(double x, double y) {
  return AllOf(testing::Property("x", &v1::Point::x, testing::DoubleNear(x, 1e-3)),
               testing::Property("y", &v1::Point::y, testing::DoubleNear(y, 1e-3)));
}

}  // namespace skulk::test
