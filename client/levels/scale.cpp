#include "client/levels/scale.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <vector>

namespace skulk::levels {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// The names of the fields that are in world units, in any message.
constexpr auto kLengthFields = std::to_array<std::string_view>({"x",
                                                                "y",
                                                                "call_range",
                                                                "cell_size",
                                                                "cost",
                                                                "danger_range",
                                                                "decay",
                                                                "distance",
                                                                "extra",
                                                                "gap",
                                                                "graph_spacing",
                                                                "max_acceleration",
                                                                "max_distance",
                                                                "max_radius",
                                                                "max_speed",
                                                                "preferred_clearance",
                                                                "radius",
                                                                "range",
                                                                "snap_distance",
                                                                "speed",
                                                                "max_length",
                                                                "max_range",
                                                                "min_range",
                                                                "min_separation",
                                                                "sight_radius",
                                                                "sight_range"});

bool is_length(const FieldDescriptor& field) {
  if (field.name() == "margin") return field.containing_type() != v1::PreviousPath::descriptor();
  return std::ranges::count(kLengthFields, field.name()) > 0;
}

class Scaler {
 public:
  Scaler(const v1::Environment& level, double factor) : factor_(factor) {
    for (const v1::Zone& zone : level.zones()) {
      zone_tags_.insert(zone.tags().begin(), zone.tags().end());
    }
  }

  void scale(Message& message) const {
    // A zone's price has no unit.
    const auto* price = dynamic_cast<const v1::TagPrice*>(&message);
    if (price != nullptr && zone_tags_.contains(price->tag())) return;

    std::vector<const FieldDescriptor*> given;
    message.GetReflection()->ListFields(message, &given);
    for (const FieldDescriptor* field : given) scale(message, field);
  }

 private:
  void scale(Message& message, const FieldDescriptor* field) const {
    const google::protobuf::Reflection& fields = *message.GetReflection();
    if (field->message_type() == nullptr) {
      if (!is_length(*field)) return;
      fields.SetDouble(&message, field, fields.GetDouble(message, field) * factor_);
    } else if (field->is_repeated()) {
      for (int i = 0; i < fields.FieldSize(message, field); ++i) {
        scale(*fields.MutableRepeatedMessage(&message, field, i));
      }
    } else {
      scale(*fields.MutableMessage(&message, field));
    }
  }

  double factor_;
  std::set<std::string> zone_tags_;
};

}  // namespace

void scale_scenario(v1::Scenario& scenario, double factor) {
  Scaler(scenario.environment(), factor).scale(scenario);
}

}  // namespace skulk::levels
