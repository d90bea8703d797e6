#include "client/levels/tiled/fields.hpp"

#include <absl/strings/str_split.h>

#include <functional>

#include "client/levels/text.hpp"
#include "client/levels/tiled/place.hpp"

namespace skulk::tiled {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

const pb::EnumValueDescriptor* enum_value(const pb::EnumDescriptor& type, std::string_view text) {
  const std::size_t prefix = type.value(0)->name().find("UNSPECIFIED");
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) {
    const std::string& whole = type.value(i)->name();
    names.push_back(lower_case(whole.substr(prefix)));
    if (lower_case(text) == names.back() || lower_case(text) == lower_case(whole)) {
      return type.value(i);
    }
  }
  throw BadInput(fmt::format("{} is not one of {}", excerpt(text), fmt::join(names, ", ")));
}

void set_field(const Field& field, std::string_view text, pb::Message& message) {
  const pb::Reflection& fields = *message.GetReflection();
  if (field.is_repeated()) {
    for (const auto item : absl::StrSplit(std::string(text), ',', absl::SkipWhitespace())) {
      fields.AddString(&message, &field, std::string(trimmed({item.data(), item.size()})));
    }
  } else if (field.type() == Field::TYPE_DOUBLE) {
    fields.SetDouble(&message, &field, to_number(text));
  } else if (field.type() == Field::TYPE_BOOL) {
    fields.SetBool(&message, &field, to_flag(text));
  } else if (field.type() == Field::TYPE_ENUM) {
    fields.SetEnum(&message, &field, enum_value(*field.enum_type(), text));
  } else {
    fields.SetString(&message, &field, std::string(text));
  }
}

bool takes_text(const Field& field) {
  if (field.type() == Field::TYPE_STRING) return field.name() != "id";
  return !field.is_repeated() &&
         (field.type() == Field::TYPE_DOUBLE || field.type() == Field::TYPE_BOOL ||
          field.type() == Field::TYPE_ENUM);
}

/// `message` makes the message, which must stay unset if no property is meant for it.
void set_fields_under(const std::string& prefix, const Traits& traits, const pb::Descriptor& type,
                      Allowance& letters, const std::function<pb::Message&()>& message) {
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    std::string name = prefix + field.name();
    if (field.message_type() != nullptr && !field.is_repeated() && prefix.empty()) {
      set_fields_under(name + '.', traits, *field.message_type(), letters, [&]() -> pb::Message& {
        return *message().GetReflection()->MutableMessage(&message(), &field);
      });
    }
    if (!takes_text(field)) continue;
    if (!traits.text(name)) {
      name.resize(field.is_repeated() ? name.size() - 1
                                      : std::min(name.size(), name.find("_degrees")));
    }
    const auto text = traits.text(name);
    if (!text) continue;
    if (field.type() == Field::TYPE_STRING) letters.spend(text->size());
    within(name, [&] { set_field(field, *text, message()); });
  }
}

}  // namespace

void set_fields(const Traits& traits, pb::Message& message, Allowance& letters) {
  set_fields_under("", traits, *message.GetDescriptor(), letters,
                   [&]() -> pb::Message& { return message; });
}

}  // namespace skulk::tiled
