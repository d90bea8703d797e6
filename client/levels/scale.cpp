#include "client/levels/scale.hpp"

#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "skulk/v1/unit.pb.h"

namespace skulk::levels {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// The power of length in a field's unit.
int length_power(const FieldDescriptor& field) {
  switch (field.options().GetExtension(v1::unit)) {
    case v1::UNIT_LENGTH:
    case v1::UNIT_SPEED:
    case v1::UNIT_ACCELERATION:
      return 1;
    case v1::UNIT_AREA:
      return 2;
    default:
      return 0;
  }
}

class Scaler {
 public:
  Scaler(const v1::Environment& level, double factor) : factor_(factor) {
    for (const v1::Zone& zone : level.zones()) {
      zone_tags_.insert(zone.tags().begin(), zone.tags().end());
    }
    for (const v1::Door& door : level.doors())
      other_tags_.insert(door.tags().begin(), door.tags().end());
    for (const v1::Link& link : level.links())
      other_tags_.insert(link.tags().begin(), link.tags().end());
  }

  void scale(Message& message) const {
    // A zone's price has no unit.
    const auto* price = dynamic_cast<const v1::TagPrice*>(&message);
    if (price != nullptr && zone_tags_.contains(price->tag())) {
      if (price->extra() == 0 || !other_tags_.contains(price->tag())) return;
      throw BadInput("cannot scale the `extra` price of the tag '" + price->tag() +
                     "', which is a length for its doors and links but not for its zones; "
                     "give the zones another tag");
    }

    std::vector<const FieldDescriptor*> given;
    message.GetReflection()->ListFields(message, &given);
    for (const FieldDescriptor* field : given) scale(message, field);
  }

 private:
  void scale(Message& message, const FieldDescriptor* field) const {
    const google::protobuf::Reflection& fields = *message.GetReflection();
    if (field->message_type() == nullptr) {
      const int power = length_power(*field);
      if (power == 0) return;
      fields.SetDouble(&message, field,
                       fields.GetDouble(message, field) * std::pow(factor_, power));
    } else if (field->is_repeated()) {
      for (int i = 0; i < fields.FieldSize(message, field); ++i) {
        scale(*fields.MutableRepeatedMessage(&message, field, i));
      }
    } else {
      scale(*fields.MutableMessage(&message, field));
    }
  }

  double factor_;
  std::set<std::string> zone_tags_, other_tags_;
};

}  // namespace

void scale_scenario(v1::Scenario& scenario, double factor) {
  Scaler(scenario.environment(), factor).scale(scenario);
}

}  // namespace skulk::levels
