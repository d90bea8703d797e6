#include "client/levels/tiled/project.hpp"

#include <absl/strings/numbers.h>

#include <algorithm>

#include "client/levels/file.hpp"
#include "client/levels/json_tree.hpp"
#include "client/levels/tiled/json_form.hpp"
#include "client/levels/tiled/place.hpp"

namespace skulk::tiled {
namespace {

/// The project in the map's folder, or in the nearest folder above. Empty if there is none.
std::filesystem::path project_above(const std::filesystem::path& map_file) {
  std::error_code unreadable;
  std::filesystem::path folder = std::filesystem::weakly_canonical(map_file, unreadable);
  while (folder.has_relative_path()) {
    folder = folder.parent_path();
    std::vector<std::filesystem::path> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
      if (lower_case(entry.path().extension().string()) == ".tiled-project" &&
          entry.is_regular_file(unreadable)) {
        found.push_back(entry.path());
      }
    }
    if (found.size() > 1) {
      throw BadInput(map_file, fmt::format("{} holds {} Tiled projects: pick one with --project",
                                           folder.string(), found.size()));
    }
    if (!found.empty()) return found.front();
  }
  return {};
}

}  // namespace

Project::Project(const std::filesystem::path& file, const std::filesystem::path& map_file) {
  const std::filesystem::path types = file.empty() ? project_above(map_file) : file;
  if (!types.empty()) in_file(types, [&] { read_types(types); });
}

void Project::read_types(const std::filesystem::path& file) {
  const std::string text = as_utf8(read_file(file));
  if (trimmed(text).empty()) throw BadInput("is empty");
  read_json_types(text, members_);
  for (const pugi::xml_node type : members_.children()) {
    const std::string name = type.attribute("name").value();
    if (std::string_view(type.name()) == "class") {
      classes_[name] = type.child("properties");
      continue;
    }
    Enum& named = enums_[name] = {.flags = type.attribute("flags").as_bool()};
    for (const pugi::xml_node item : type.children()) {
      named.names.emplace_back(item.attribute("value").value());
    }
  }
}

void Project::read_traits(pugi::xml_node element, Traits& traits) {
  // Objects and tiles have `type`, except in Tiled 1.9.
  const std::string_view kind = element.name();
  if (kind == "object" || kind == "tile") traits.set_class(element.attribute("type").value());
  traits.set_class(element.attribute("class").value());
  for (const pugi::xml_node property : element.child("properties").children("property")) {
    const std::string name = property.attribute("name").value();
    within(excerpt(name), [&] { read_property(property, name, "", 0, traits); });
  }
}

void Project::inherit_defaults(Traits& traits) {
  const auto members = classes_.find(traits.class_name());
  if (members == classes_.end()) return;
  const bool is_new = !defaults_.contains(members->first);
  Traits& defaults = defaults_[members->first];
  if (is_new) {
    within("class " + excerpt(members->first),
           [&] { read_traits(members->second.parent(), defaults); });
  }
  traits.inherit(defaults);
}

void Project::read_property(pugi::xml_node property, const std::string& name, std::string type,
                            int depth, Traits& traits) {
  if (depth > kMaxClassDepth) refuse_deep_classes();
  type = property.attribute("propertytype").as_string(type.c_str());
  const std::string_view form = property.attribute("type").value();
  Traits::Value value{.is_list = form == "list"};
  if (form == "class") {
    const auto known = classes_.find(type);
    const pugi::xml_node defaults = known != classes_.end() ? known->second : pugi::xml_node();
    if (known == classes_.end()) value.unknown_type = type;
    // In JSON a nested class may lack its type. The outer class has then supplied its defaults.
    for (const pugi::xml_node list :
         {property.attribute("propertytype") ? defaults : pugi::xml_node(),
          property.child("properties")}) {
      for (const pugi::xml_node member : list.children("property")) {
        const char* own = member.attribute("name").value();
        const pugi::xml_node declared = defaults.find_child_by_attribute("name", own);
        read_property(member, name + '.' + own, declared.attribute("propertytype").value(),
                      depth + 1, traits);
      }
    }
  } else if (value.is_list) {
    for (const pugi::xml_node item : property.children("item")) {
      add_items(item, item.attribute("propertytype").value(), value);
    }
  } else {
    add_items(property, type, value);
  }
  letters_.spend(1 + name.size());
  for (const std::string& item : value.items) letters_.spend(1 + item.size());
  traits.set(name, std::move(value));
}

void Project::add_items(pugi::xml_node node, const std::string& type, Traits::Value& value) const {
  const std::string text(trimmed(node.attribute("value").as_string(node.text().get())));
  std::uint32_t number = 0;
  const bool is_number = !type.empty() && std::string_view(node.attribute("type").value()) == "int";
  const auto known = is_number ? enums_.find(type) : enums_.end();
  if (known == enums_.end()) {
    if (is_number) value.unknown_type = type;
    if (!text.empty()) value.items.push_back(text);
    return;
  }
  const auto& [names, flags] = known->second;
  constexpr std::size_t kBits = 32;
  const std::uint64_t end =
      flags ? std::uint64_t{1} << std::min(names.size(), kBits) : names.size();
  if (!absl::SimpleAtoi(text, &number) || number >= end) {
    throw BadInput(fmt::format("{} is no value of the enum {}", excerpt(text), excerpt(type)));
  }
  value.is_list = value.is_list || flags;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (flags ? i < kBits && (number >> i & 1U) != 0 : i == number) value.items.push_back(names[i]);
  }
}

}  // namespace skulk::tiled
