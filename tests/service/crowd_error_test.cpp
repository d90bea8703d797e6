#include "server/gate/memory.hpp"
#include "tests/service/crowded.hpp"

namespace skulk::test {
namespace {

using ServedCrowdErrors = Crowded;

struct BadCrowdItem {
  std::string changes;
  std::string fault;  ///< How its message starts.
  std::string item;
  grpc::StatusCode code = grpc::INVALID_ARGUMENT;
};

/// For a crowd whose one agent has the handle 5.
std::vector<BadCrowdItem> bad_crowd_items() {
  const auto agent = [](const std::string& fields, const std::string& fault) {
    return BadCrowdItem{setting_agent("x", 3, 3, fields), "set_agents[0]." + fault,
                        "set_agents[0]"};
  };
  const auto steering = [&](const std::string& fields, const std::string& fault) {
    return agent("steering {wander {}} steering {" + fields + "}", "steering[1]." + fault);
  };
  const auto body = [](const std::string& fields, const std::string& fault) {
    return BadCrowdItem{"set_bodies {id: 'x' " + fields + "}", "set_bodies[0]." + fault,
                        "set_bodies[0]"};
  };
  const auto field = [](const std::string& fields, const std::string& fault) {
    return BadCrowdItem{"set_fields {id: 'f' goals {} " + fields + "}", "set_fields[0]." + fault,
                        "set_fields[0]"};
  };
  const std::string place = "place {handles: 5 positions: [3, 6] ";
  return {agent("layer: 9", "layer: 9 is not a value of Layer"),
          agent("stance: 9", "stance: 9 is not a value of Stance"),
          agent("goal {x: nan}", "goal.x: "),
          agent("handle: 5", "handle: "),
          steering("weight: 1", "behaviour: is required"),
          steering("evade {range: 1}", "evade.target: is required"),
          steering("seek {id: 'a' range: inf}", "seek.range: must be finite"),
          steering("flee {id: 'a' range: -1}", "flee.range: "),
          steering("flock {range: 0}", "flock.range: "),
          steering("wander {} pace: 2", "pace: "),
          body("position {}", "shape: is required"),
          body("radius: 1", "position: is required"),
          body("position {} size {x: 1}", "size.y: "),
          body("position {} radius: 1 layer: 9", "layer: 9 is not"),
          body("radius: 1 patrol {keyframes {}}", "patrol.keyframes[0].position: is required"),
          field("layer: 9", "layer: 9 is not"),
          field("cell_size: nan", "cell_size: "),
          field("cell_size: 0", "cell_size: "),
          field("wall_repulsion {}", "wall_repulsion.decay: "),
          {"set_fields {id: 'f' goals {} cell_size: 1e-9}",
           "set_fields[0].cell_size: ", "set_fields[0]", grpc::RESOURCE_EXHAUSTED},
          {"set_agents {id: 'x' max_speed: 1}", "set_agents[0].position: ", "set_agents[0]"},
          {"settings {steps_per_second: 0.5}", "settings.steps_per_second: ", "settings"},
          body("radius: 1 patrol {waypoints {position {}}}", "patrol.speed: is required"),
          {"remove: 'ghost'", "remove[0]", "remove[0]", grpc::NOT_FOUND},
          {"remove_fields: 'ghost'", "remove_fields[0]", "remove_fields[0]", grpc::NOT_FOUND},
          {"set_goals {id: 'ghost'}", "set_goals[0].id: ", "set_goals[0]", grpc::NOT_FOUND},
          {"place {handles: 5 positions: 1}",
           "place.positions: must have 2 numbers, 2 for each handle, has 1", "place"},
          {"place {positions: [1, 1]}", "place.positions: must have 0", "place"},
          {place + "velocities: 1}", "place.velocities: must have 2", "place"},
          {place + "headings_degrees: [1, 2]}", "place.headings_degrees: must have 1", "place"},
          {place + "handles: 77 positions: [1, 1]}", "place.handles[1]: ", "place.handles[1]",
           grpc::NOT_FOUND},
          {"place {handles: 5 positions: [1, nan]}", "place.positions[1]: ", "place.handles[0]"},
          {place + "velocities: [inf, 0]}", "place.velocities[0]: ", "place.handles[0]"},
          {place + "headings_degrees: nan}", "place.headings_degrees[0]: ", "place.handles[0]"}};
}

TEST_F(ServedCrowdErrors, ABadItemFailsAnUpdateWhole) {
  options.limits.memory_bytes = std::size_t{1} << 40;  // So that bad items are also weighed.
  start();
  update(setting_agent("a", 3, 6, "handle: 5"));
  const std::string before = call(&Stub::GetCrowd).DebugString();

  for (const BadCrowdItem& bad : bad_crowd_items()) {
    EXPECT_THAT(status_of_update(bad.changes + " " + setting_agent("good", 6, 6)),
                fails(bad.code, "changes." + bad.fault))
        << bad.changes;
  }

  EXPECT_EQ(call(&Stub::GetCrowd).DebugString(), before);
}

TEST_F(ServedCrowdErrors, ABadItemIsLeftOutOfAFrame) {
  update(setting_agent("a", 3, 6, "handle: 5"));
  Frames frames(*stub);

  for (const BadCrowdItem& bad : bad_crowd_items()) {
    SCOPED_TRACE(bad.changes);
    const v1::TickResponse reply =
        frames.exchange(kInHouse + "crowd_changes {" + bad.changes + " " +
                        setting_agent("good", 6, 6) + "} step_seconds: 0");

    ASSERT_EQ(reply.errors_size(), 1);
    EXPECT_THAT(reply.errors(0).message(), testing::StartsWith("crowd_changes." + bad.fault));
    EXPECT_EQ(reply.errors(0).item(), "crowd_changes." + bad.item);
    EXPECT_EQ(reply.errors(0).code(), bad.code);
    EXPECT_THAT(reply.members(), ElementsAre(member("good")));
    EXPECT_EQ(reply.crowd_state().handles_size(), 2);
  }
}

TEST_F(ServedCrowdErrors, BadRequestsNameTheirField) {
  for (const std::string seconds : {"-1", "10.5", "nan"}) {
    EXPECT_THAT(status_of(&Stub::StepCrowd, "seconds: " + seconds),
                fails(grpc::INVALID_ARGUMENT, "seconds: "));
  }
  EXPECT_EQ(state().step(), 0);
  EXPECT_THAT(status_of(&Stub::GetField, ""), fails(grpc::INVALID_ARGUMENT, "field_id: is req"));
  EXPECT_THAT(status_of(&Stub::GetField, "field_id: 'f'"), fails(grpc::NOT_FOUND, "field_id: "));

  const std::string long_id = "request_id: '" + std::string(129, 'r') + "' ";
  const auto is_too_long = fails(grpc::INVALID_ARGUMENT, "request_id: has 129 bytes");
  EXPECT_THAT(status_of(&Stub::UpdateCrowd, long_id), is_too_long);
  EXPECT_THAT(status_of(&Stub::StepCrowd, long_id), is_too_long);
  EXPECT_THAT(Frames(*stub).finish_with(kInHouse + long_id + "step_seconds: 1"), is_too_long);

  const auto is_stale = fails(grpc::FAILED_PRECONDITION, "epoch: ");
  EXPECT_THAT(status_of(&Stub::UpdateCrowd, "epoch: 1"), is_stale);
  EXPECT_THAT(status_of(&Stub::StepCrowd, "epoch: 1"), is_stale);
  EXPECT_THAT(status_of(&Stub::GetCrowd, "epoch: 1"), is_stale);
  EXPECT_THAT(status_of(&Stub::WatchCrowd, "epoch: 1"), is_stale);
  EXPECT_THAT(status_of(&Stub::GetField, "epoch: 1 field_id: 'f'"), is_stale);
}

TEST_F(ServedCrowdErrors, AgentsAndBodiesAreHeldToTheLimit) {
  options.limits.agents = 2;
  start();
  const std::string two = setting_agent("a", 3, 3) + setting_agent("b", 3, 5);
  const std::string cart = "set_bodies {id: 'cart' position {} radius: 1}";
  update(two);
  update(two);

  EXPECT_THAT(status_of_update(cart), fails(grpc::RESOURCE_EXHAUSTED, "changes.set_bodies[0]"));
  EXPECT_THAT(status_of_update(two + setting_agent("c", 3, 7)),
              fails(grpc::RESOURCE_EXHAUSTED, "changes.set_agents: has 3 items, the limit is 2"));
  Frames frames(*stub);
  EXPECT_THAT(frames.exchange(kInHouse + "crowd_changes {" + cart + "}").errors(),
              ElementsAre(item_error("cart", "crowd_changes.set_bodies[0]")));
  EXPECT_THAT(frames.finish_with("observer_changes {remove: 'guard'} crowd_changes {" + two +
                                 setting_agent("c", 3, 7) + "}"),
              fails(grpc::RESOURCE_EXHAUSTED, "crowd_changes.set_agents: has 3 items"));
  EXPECT_EQ(summary().observer_count(), 1);
  update("remove: 'a' " + cart);
}

std::string setting_large_field(int number) {
  return "set_fields {id: '" + std::to_string(number) + "' goals {x: 1 y: 1} cell_size: 0.015} ";
}

TEST_F(ServedCrowdErrors, FieldsAreRefusedBeforeTheirMemoryIsTaken) {
  options.limits.memory_bytes = gate::resident_bytes() + 200'000'000;
  start();
  std::string fields;
  for (int i = 0; i < 64; ++i) fields += setting_large_field(i);

  EXPECT_THAT(status_of_update(fields), fails(grpc::RESOURCE_EXHAUSTED, "memory: this needs"));
  const v1::TickResponse reply =
      Frames(*stub).exchange(kInHouse + "crowd_changes {" + fields + "} step_seconds: 0.1");

  ASSERT_THAT(reply.errors(), ElementsAre(item_error("", "crowd_changes: memory: this needs")));
  EXPECT_EQ(reply.errors(0).item(), "crowd_changes");
  EXPECT_EQ(reply.errors(0).code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(call(&Stub::GetCrowd).crowd().set_fields(), IsEmpty());
}

TEST_F(ServedCrowdErrors, FieldsThatAreNotYetSolvedCountAgainstTheMemory) {
  options.limits.memory_bytes = gate::resident_bytes() + 1'000'000'000;
  start();

  int fields = 0;
  while (fields < 64 && status_of_update(setting_large_field(fields)).ok()) ++fields;

  ASSERT_GT(fields, 1);
  EXPECT_THAT(status_of_update(setting_large_field(fields)),
              fails(grpc::RESOURCE_EXHAUSTED, "memory: this needs"));
  update("remove_fields: ['0', '1']");
  update(setting_large_field(fields));
}

}  // namespace
}  // namespace skulk::test
