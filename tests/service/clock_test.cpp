#include "tests/service/crowded.hpp"

namespace skulk::test {
namespace {

/// From time 0, it walks east from (12, 5) at a unit a second, for six seconds.
const std::string kSentry = R"(set {id: "sentry" range: 0.5 patrol {
    speed: 1 waypoints {position {x: 12 y: 5}} waypoints {position {x: 18 y: 5}}}} )";

class ServedClock : public Crowded {
 protected:
  v1::Revision observers(const std::string& changes) {
    return call(&Stub::UpdateObservers, "changes {" + changes + "}").revision();
  }

  double now(const std::string& fields = "") { return summary(fields).revision().time(); }

  /// The last in order of id.
  v1::Observer sentry(const std::string& fields = "") {
    return *call(&Stub::ListObservers, fields).observers().rbegin();
  }
};

TEST_F(ServedClock, AFrameSetsItStepsItAndThenAnswers) {
  observers(kSentry);

  const v1::TickResponse reply = Frames(*stub).exchange(
      kInHouse + "observer_changes {time: 1} step_seconds: 2 visibility_points {x: 15 y: 5.2}");

  EXPECT_EQ(reply.revision().time(), 3);
  EXPECT_EQ(reply.crowd_state().time(), 3);
  EXPECT_EQ(reply.visibility().at(0).visibility(), 1);
  EXPECT_THAT(sentry().position(), is_at(15, 5));
}

TEST_F(ServedClock, ShowsWhatAPatrolWillSeeAndStaysWhereItIs) {
  observers(kSentry);
  const auto polygon = [&](const std::string& fields) {
    return call(&Stub::GetVisibilityPolygons, "observer_ids: 'sentry' " + fields).polygons().at(0);
  };

  const v1::VisibilityPolygon foreseen = polygon("time: 4");

  EXPECT_THAT(foreseen.eye(), is_at(16, 5));
  EXPECT_THAT(polygon("").eye(), is_at(12, 5));
  EXPECT_EQ(now(), 0);
  observers("time: 4");
  EXPECT_EQ(polygon("").DebugString(), foreseen.DebugString());
  EXPECT_EQ(status_of(&Stub::GetVisibilityPolygons, "time: nan").error_code(),
            grpc::INVALID_ARGUMENT);
}

TEST_F(ServedClock, MakesNoChangeWhileItMovesNoObserver) {
  const std::uint64_t change = observers("move {id: 'guard' velocity {x: 1}}").change();

  EXPECT_EQ(observers("time: -5").change(), change);
  EXPECT_EQ(state().time(), -5);
  const v1::Revision stepped = step(2).revision();

  EXPECT_EQ(stepped.time(), -3);
  EXPECT_EQ(stepped.change(), change);
  EXPECT_THAT(sentry().position(), is_at(2, 2));
  EXPECT_THAT(sentry().velocity(), is_at(1, 0));
}

TEST_F(ServedClock, AdvancesOnceForARepeatedStepAndNotForARefusedOne) {
  observers(kSentry);
  Frames frames(*stub);
  for (int attempt = 0; attempt < 2; ++attempt) {
    step(1, "request_id: 'a'");
    frames.exchange(kInHouse + "request_id: 'b' observer_changes {time: 2} step_seconds: 0.5");
  }
  EXPECT_EQ(now(), 2.5);

  EXPECT_THAT(
      frames.exchange("observer_changes {time: nan} step_seconds: 11").errors(),
      ElementsAre(item_error("", "observer_changes.time: "), item_error("", "step_seconds: ")));
  EXPECT_EQ(now(), 2.5);
  observers("time: 1e9");
  EXPECT_THAT(status_of(&Stub::StepCrowd, "seconds: 1"),
              fails(grpc::INVALID_ARGUMENT, "seconds: would take the clock past"));
}

TEST_F(ServedClock, MovesPatrolsInTheServersOwnSteps) {
  observers(kSentry);
  update("settings {steps_per_second: 100}");

  EXPECT_TRUE(eventually([&] { return sentry().position().x() > 12.05; }));
}

TEST_F(ServedClock, SurvivesARestartAndIsCloned) {
  const std::string yard = "environment_id: 'yard'";
  observers(kSentry + "time: 1");
  for (const double time : {3, 5}) {
    step(2);
    step(2, yard);
    start();
    EXPECT_EQ(now(), time);
    EXPECT_EQ(now(yard), time - 1);
  }
  EXPECT_FALSE(summary().revision().observers_in_doubt());

  const std::string match = "environment_id: 'match' ";
  call(&Stub::CloneEnvironment, match + "source_id: 'house'");
  step(0.5, match);
  EXPECT_THAT(sentry(match).position(), is_at(17.5, 5));
  EXPECT_THAT(sentry().position(), is_at(17, 5));
}

TEST_F(ServedClock, TakesASweepAndListsItsKeyframes) {
  observers(R"(time: 6 set {id: "tower" patrol {start_time: 2 sweep {
      position {x: 15 y: 5} from_degrees: 10 to_degrees: 110 degrees_per_second: 50 pause_seconds: 3}}})");

  EXPECT_EQ(sentry().heading_degrees(), 60);
  EXPECT_EQ(sentry().patrol().keyframes_size(), 5);
  EXPECT_TRUE(sentry().patrol().loop());
}

TEST_F(ServedClock, ABadPatrolOrVelocityIsRefusedByItsField) {
  const std::string stop = "waypoints {position {}} ";
  const std::string sweep = "sweep {position {} degrees_per_second: 1 ";
  const std::vector<std::pair<std::string, std::string>> faults{
      {"patrol {speed: 1 keyframes {position {}} " + stop + "}", "patrol: needs exactly one"},
      {"patrol {speed: 1 keyframes {position {}}}", "patrol.speed: is only for waypoints"},
      {"patrol {start_time: 0 keyframes {position {}}}", "patrol.start_time: cannot go"},
      {"patrol {speed: 0 " + stop + "}", "patrol.speed: must be"},
      {"patrol {speed: 1 waypoints {}}", "patrol.waypoints[0].position: is required"},
      {"patrol {speed: 1 waypoints {position {} pause_seconds: -1}}", "patrol.waypoints[0].pause"},
      {"patrol {speed: 1 turn_degrees_per_second: 0 " + stop + "}", "patrol.turn_degrees_per"},
      {"patrol {speed: 1 start_time: inf " + stop + "}", "patrol.start_time: must be"},
      {"patrol {speed: 1e-6 waypoints {position {x: 1e4}} " + stop + "}", "patrol.waypoints: take"},
      {"patrol {sweep {degrees_per_second: 1}}", "patrol.sweep.position: is required"},
      {"patrol {sweep {position {}}}", "patrol.sweep.degrees_per_second: "},
      {"patrol {" + sweep + "to_degrees: 361}}", "patrol.sweep.to_degrees: "},
      {"patrol {" + sweep + "from_degrees: nan}}", "patrol.sweep.from_degrees: "},
      {"velocity {x: 1} patrol {" + sweep + "}}", "velocity: cannot go with a patrol"},
      {"position {} velocity {y: nan}", "velocity.y: "},
      {"position {} horizon_seconds: -1", "horizon_seconds: "},
      {"position {} widening_degrees_per_second: inf", "widening_degrees_per_second: "}};
  const auto setting = [](const std::string& fields) {
    return "changes {time: 7 set {id: 'a' " + fields + "}}";
  };
  for (const auto& [fields, fault] : faults) {
    EXPECT_THAT(status_of(&Stub::UpdateObservers, setting(fields)),
                fails(grpc::INVALID_ARGUMENT, "changes.set[0]." + fault));
  }
  EXPECT_EQ(now(), 0);
  EXPECT_THAT(status_of(&Stub::CreateEnvironment, room("a") + "time: 2e9"),
              fails(grpc::INVALID_ARGUMENT, "time: "));
}

TEST_F(ServedClock, GivesATimedPathItsTimesAndSaysIfItIsTooLate) {
  observers("time: 10");
  EXPECT_THAT(across().times(), IsEmpty());
  EXPECT_EQ(across("speed: 2").times().at(0), 10);

  const v1::Path path = across("speed: 2 depart_time: 12 latest_arrival: 13");

  EXPECT_EQ(path.status(), v1::PATH_STATUS_TOO_LATE);
  ASSERT_EQ(path.times_size(), path.points_size());
  EXPECT_NEAR(*path.times().rbegin(), 19, 1e-3);
  ASSERT_EQ(path.sightings_size(), 1);
  EXPECT_NEAR(path.sightings(0).from_time(), 12, 1e-3);
  EXPECT_NEAR(path.sightings(0).to_time(), 19, 1e-3);
}

TEST_F(ServedClock, OnlyATimedQueryExpectsAnObserverToKeepItsVelocity) {
  const std::string runner =
      "clear: true set {id: 'a' position {x: 15 y: 8} velocity {y: -2} range: 1 ";
  observers(runner + "}");
  EXPECT_EQ(across().exposure(), 0);
  EXPECT_NEAR(across("speed: 2").exposure(), 2 * (1 + 0.25), 2e-3)
      << "it stands at (15, 2) from time 3 on";

  observers(runner + "horizon_seconds: 2}");
  EXPECT_EQ(across("speed: 2").exposure(), 0);
}

TEST_F(ServedClock, ABadTimedQueryIsRefusedByItsField) {
  observers("time: 10");
  const std::vector<std::pair<std::string, std::string>> faults{
      {"speed: 0", "speed: "},
      {"speed: nan", "speed: "},
      {"depart_time: 10", "depart_time: needs a speed"},
      {"latest_arrival: 20", "latest_arrival: needs a speed"},
      {"speed: 1 depart_time: 9", "depart_time: must not be before the environment's time (10)"},
      {"speed: 1 depart_time: nan", "depart_time: "},
      {"speed: 1 depart_time: 15 latest_arrival: 12", "latest_arrival: must not be before"},
      {"speed: 1 latest_arrival: inf", "latest_arrival: must be finite"}};
  const auto asking = [](const std::string& fields) { return "query {" + kAcross + fields + "}"; };
  for (const auto& [fields, fault] : faults) {
    EXPECT_THAT(status_of(&Stub::PlanPath, asking(fields)),
                fails(grpc::INVALID_ARGUMENT, "query." + fault));
  }
}

}  // namespace
}  // namespace skulk::test
