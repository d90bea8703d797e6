#include "tests/service/fixture.hpp"
#include "tests/service/released.hpp"

namespace skulk::test {
namespace {

namespace pb = google::protobuf;

/// Alters a copy of the API of 0.1, to show what `breaks_of` finds.
class ApiBreaks : public testing::Test {
 protected:
  using Field = pb::FieldDescriptorProto;

  template <typename Item>
  static auto position_of(pb::RepeatedPtrField<Item>* items, const std::string& name) {
    const auto found = std::find_if(items->begin(), items->end(),
                                    [&](const Item& item) { return item.name() == name; });
    if (found == items->end()) throw std::logic_error("no " + name);
    return found;
  }

  template <typename Item>
  static void remove(pb::RepeatedPtrField<Item>* items, const std::string& name) {
    items->erase(position_of(items, name));
  }

  pb::FileDescriptorProto& file(const std::string& topic) {
    return *position_of(altered_.mutable_file(), "skulk/v1/" + topic + ".proto");
  }
  pb::DescriptorProto& message(const std::string& topic, const std::string& name) {
    return *position_of(file(topic).mutable_message_type(), name);
  }
  static Field& field(pb::DescriptorProto& owner, const std::string& name) {
    return *position_of(owner.mutable_field(), name);
  }
  pb::DescriptorProto& door() { return message("feature", "Door"); }
  pb::EnumDescriptorProto& door_state() {
    return *position_of(file("feature").mutable_enum_type(), "DoorState");
  }
  pb::ServiceDescriptorProto& service() { return *file("service").mutable_service(0); }
  pb::MethodDescriptorProto& method(const std::string& name) {
    return *position_of(service().mutable_method(), name);
  }

  /// The breaks so far, without their package, a line each. It then undoes the alterations.
  std::string found() {
    pb::DescriptorPool pool;
    build_into(pool, std::exchange(altered_, released_));
    std::string lines;
    for (const std::string& line : breaks_of(released_, pool)) {
      lines.append(line, std::string_view("skulk.v1.").size()).push_back('\n');
    }
    return lines;
  }

  /// One break: `name` has changed, to something that holds `now`.
  static testing::Matcher<std::string> changes(const std::string& name, const std::string& now) {
    return testing::MatchesRegex(name + ": was '[^']*', is '[^']*" + now + "[^']*'\n");
  }

 private:
  const pb::FileDescriptorSet released_ = released_api("0.1");
  pb::FileDescriptorSet altered_ = released_;
};

TEST_F(ApiBreaks, AdditionsAndANewOrderAreNone) {
  merge_text("field {name: 'creaks' number: 99 type: TYPE_BOOL}", &door());
  door().mutable_field()->SwapElements(0, 1);
  merge_text("value {name: 'DOOR_STATE_AJAR' number: 9}", &door_state());
  merge_text("message_type {name: 'Hinge'} enum_type {name: 'Side' value {name: 'LEFT' number: 0}}",
             &file("feature"));
  merge_text("field {name: 'dance' number: 99 type: TYPE_BOOL oneof_index: 0}",
             &message("tree", "Node"));
  *service().add_method() = method("PlanPath");
  service().mutable_method()->rbegin()->set_name("PlanAgain");
  merge_text("service {name: 'Other'}", &file("service"));
  EXPECT_EQ(found(), "");
}

TEST_F(ApiBreaks, AMessageIsRemovedRenamedOrMoved) {
  remove(file("scenario").mutable_message_type(), "Scenario");
  EXPECT_THAT(found(), testing::StartsWith("Scenario: is gone\nScenario.agents: is gone\n"));

  message("scenario", "Scenario").set_name("Story");
  EXPECT_THAT(found(), testing::StartsWith("Scenario: is gone\n"));

  file("scenario").set_name("skulk/v1/story.proto");
  EXPECT_THAT(found(), testing::StartsWith("Scenario: is gone\n"));

  *file("service").add_message_type() = message("status", "GetStatusRequest");
  remove(file("status").mutable_message_type(), "GetStatusRequest");
  EXPECT_THAT(found(), changes("GetStatusRequest", "service.proto"));
}

TEST_F(ApiBreaks, AFieldIsRemovedRenamedOrRenumbered) {
  remove(door().mutable_field(), "cost");
  EXPECT_EQ(found(), "Door.cost: is gone\n");

  field(door(), "cost").set_name("price");
  EXPECT_EQ(found(), "Door.cost: is gone\n");

  field(door(), "cost").set_json_name("price");
  EXPECT_THAT(found(), changes("Door.cost", "JSON name price"));

  field(door(), "cost").set_number(99);
  EXPECT_THAT(found(), changes("Door.cost", "= 99"));

  field(*position_of(message("tree", "Node").mutable_nested_type(), "Odds"), "bold").set_number(9);
  EXPECT_THAT(found(), changes("Node.Odds.bold", "= 9"));
}

TEST_F(ApiBreaks, AFieldChangesItsTypeOrLabel) {
  field(door(), "cost").set_type(Field::TYPE_FLOAT);
  EXPECT_THAT(found(), changes("Door.cost", "float"));

  field(door(), "from").set_type_name(".skulk.v1.Box");
  EXPECT_THAT(found(), changes("Door.from", "Box"));

  field(message("path", "PathQuery"), "layer").set_type_name(".skulk.v1.Stance");
  EXPECT_THAT(found(), changes("PathQuery.layer", "Stance"));

  field(door(), "cost").set_label(Field::LABEL_REPEATED);
  EXPECT_THAT(found(), changes("Door.cost", "repeated"));

  field(door(), "keys").set_label(Field::LABEL_OPTIONAL);
  EXPECT_THAT(found(), changes("Door.keys", "string"));
}

TEST_F(ApiBreaks, AFieldChangesItsPresenceOrOneof) {
  merge_text("oneof_decl {name: '_cost'}", &door());
  merge_text("oneof_index: 0 proto3_optional: true", &field(door(), "cost"));
  EXPECT_THAT(found(), changes("Door.cost", "optional"));

  pb::DescriptorProto& price = message("profile", "TagPrice");
  price.clear_oneof_decl();
  field(price, "factor").clear_oneof_index();
  field(price, "factor").clear_proto3_optional();
  EXPECT_THAT(found(), changes("TagPrice.factor", "double"));

  merge_text("oneof_decl {name: 'end'}", &door());
  field(door(), "to").set_oneof_index(0);
  EXPECT_THAT(found(), changes("Door.to", "in oneof end"));

  field(message("agent", "Body"), "size").clear_oneof_index();
  EXPECT_THAT(found(), changes("Body.size", "Point"));
}

TEST_F(ApiBreaks, AnEnumValueIsRemovedRenamedOrRenumbered) {
  remove(door_state().mutable_value(), "DOOR_STATE_SHUT");
  EXPECT_EQ(found(), "DoorState.DOOR_STATE_SHUT: is gone\n");

  position_of(door_state().mutable_value(), "DOOR_STATE_SHUT")->set_name("DOOR_STATE_CLOSED");
  EXPECT_EQ(found(), "DoorState.DOOR_STATE_SHUT: is gone\n");

  position_of(door_state().mutable_value(), "DOOR_STATE_SHUT")->set_number(9);
  EXPECT_EQ(found(), "DoorState.DOOR_STATE_SHUT: was '2', is '9'\n");
}

TEST_F(ApiBreaks, AServiceOrAMethodIsRemovedOrRenamed) {
  file("service").clear_service();
  EXPECT_THAT(found(), testing::StartsWith("Skulk: is gone\n"));

  service().set_name("Sneak");
  EXPECT_THAT(found(), testing::StartsWith("Skulk: is gone\n"));

  remove(service().mutable_method(), "PlanPath");
  EXPECT_EQ(found(), "Skulk.PlanPath: is gone\n");

  method("PlanPath").set_name("Plan");
  EXPECT_EQ(found(), "Skulk.PlanPath: is gone\n");
}

TEST_F(ApiBreaks, AMethodChangesItsMessagesOrItsStreaming) {
  method("PlanPath").set_input_type(".skulk.v1.PlanPathsRequest");
  EXPECT_THAT(found(), changes("Skulk.PlanPath", "PlanPathsRequest"));

  method("PlanPath").set_output_type(".skulk.v1.PlanPathsResponse");
  EXPECT_THAT(found(), changes("Skulk.PlanPath", "PlanPathsResponse"));

  method("PlanPath").set_server_streaming(true);
  EXPECT_THAT(found(), changes("Skulk.PlanPath", "stream skulk.v1.PlanPathResponse"));

  method("Tick").set_client_streaming(false);
  EXPECT_THAT(found(), changes("Skulk.Tick", "[(]skulk.v1.TickRequest"));
}

}  // namespace
}  // namespace skulk::test
