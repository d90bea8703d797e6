#include "client/levels/tiled/fields.hpp"

#include <absl/strings/str_split.h>

#include <algorithm>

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

void add_to_list(const Field& field, const Traits::Value& value, pb::Message& message) {
  const auto add = [&](std::string_view item) {
    message.GetReflection()->AddString(&message, &field, std::string(trimmed(item)));
  };
  if (value.is_list) return static_cast<void>(std::ranges::for_each(value.items, add));
  for (const auto item : absl::StrSplit(value.items.front(), ',', absl::SkipWhitespace())) {
    add({item.data(), item.size()});
  }
}

void set_field(const Field& field, std::string_view text, pb::Message& message) {
  const pb::Reflection& fields = *message.GetReflection();
  if (field.type() == Field::TYPE_DOUBLE) {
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

/// A field that properties can set.
struct Setting {
  const Field* outer = nullptr;  ///< For a nested field, the field that contains it.
  const Field* field = nullptr;
  std::string name, short_name;
};

void add_settings(const pb::Descriptor& type, const Field* outer, std::vector<Setting>& settings) {
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    if (field.message_type() != nullptr && !field.is_repeated() && outer == nullptr) {
      add_settings(*field.message_type(), &field, settings);
    }
    if (!takes_text(field)) continue;
    const std::string name = (outer != nullptr ? outer->name() + '.' : "") + field.name();
    settings.push_back(
        {outer, &field, name,
         name.substr(0, field.is_repeated() ? name.size() - 1 : name.find("_degrees"))});
  }
}

std::vector<Setting> settings_of(const pb::Descriptor& type) {
  std::vector<Setting> settings;
  add_settings(type, nullptr, settings);
  return settings;
}

}  // namespace

void set_fields(const Traits& traits, pb::Message& message, SizeBudget& letters) {
  for (const Setting& setting : settings_of(*message.GetDescriptor())) {
    const std::string& name =
        traits.value(setting.name) != nullptr ? setting.name : setting.short_name;
    const Traits::Value* value = traits.value(name);
    if (value == nullptr) continue;
    const Field& field = *setting.field;
    if (!value->unknown_type.empty()) {
      throw BadInput(
          fmt::format("{}: is a number of the enum {}, whose names are unknown; give --project",
                      name, excerpt(value->unknown_type)));
    }
    for (const std::string& item : value->items) {
      if (field.type() == Field::TYPE_STRING) letters.spend(item.size());
    }
    pb::Message& owner = setting.outer != nullptr
                             ? *message.GetReflection()->MutableMessage(&message, setting.outer)
                             : message;
    if (field.is_repeated()) {
      add_to_list(field, *value, owner);
    } else {
      const std::string_view text = *traits.text(name);
      within(name, [&] { set_field(field, text, owner); });
    }
  }
}

std::vector<std::string> property_names(const pb::Descriptor& type) {
  std::vector<std::string> names;
  for (const Setting& setting : settings_of(type))
    names.insert(names.end(), {setting.name, setting.short_name});
  return names;
}

}  // namespace skulk::tiled
