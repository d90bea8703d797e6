#pragma once

#include <filesystem>
#include <map>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "client/levels/tiled/limits.hpp"
#include "client/levels/tiled/traits.hpp"

namespace skulk::tiled {

/// The custom classes and enums of a Tiled project, which give a map's properties their meaning.
class Project {
 public:
  /// `file` is a project, or its exported types. Empty: the project in the folder of `map_file`, or
  /// in the nearest folder above that has one, if any does.
  Project(const std::filesystem::path& file, const std::filesystem::path& map_file);

  /// Reads the class and the properties of an element. A member of a class property is named as in
  /// "filter.exclude_tags", and has its class's default if the element gives none.
  void read_traits(pugi::xml_node element, Traits& traits);

  /// Makes `traits` inherit the defaults of their class. The project must outlive `traits`.
  void inherit_defaults(Traits& traits);

 private:
  struct Enum {
    std::vector<std::string> names;
    bool flags = false;  ///< A value has a bit for each name.
  };

  void read_types(const std::filesystem::path& file);
  /// `type` is the name of the property's class or enum, unless the property names its own type.
  void read_property(pugi::xml_node property, const std::string& name, std::string type, int depth,
                     Traits& traits);
  /// Adds the text of a property or a list's item, or the names that an enum's number stands for.
  void add_items(pugi::xml_node node, const std::string& type, Traits::Value& value) const;

  pugi::xml_document members_;
  std::map<std::string, pugi::xml_node> classes_;  ///< Each class's list of properties.
  std::map<std::string, Enum> enums_;
  std::map<std::string, Traits> defaults_;
  SizeBudget letters_{kMaxCopies, "letters in its properties and their defaults"};
};

}  // namespace skulk::tiled
