#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skulk::tiled {

/// What a tile, an object or a layer stands for. The obstacle kinds come first.
enum class Role {
  kWall,
  kLow,
  kOverhead,
  kGlass,
  kScreen,
  kZone,
  kDoor,
  kLink,
  kGuard,
  kPatrol,
  kStart,
  kGoal,
  kNone,
};

[[nodiscard]] constexpr bool is_obstacle(Role role) { return role <= Role::kScreen; }
[[nodiscard]] std::string_view name_of(Role role);

/// A name in canonical form, in which "Max Radius", "maxRadius" and "max_radius" are equal.
[[nodiscard]] std::string plain_name(std::string_view name);

// Each throws BadInput for text that is not of its type.
[[nodiscard]] double to_number(std::string_view text);
[[nodiscard]] bool to_flag(std::string_view text);

/// The class and the custom properties of a map element, which override those that it inherits. An
/// empty property counts as unset.
class Traits {
 public:
  struct Value {
    std::string name;  ///< As written in the file.
    /// Empty for an empty property. Only a list has more than one.
    std::vector<std::string> items;
    bool is_list = false;
    std::string unknown_type;  ///< The name of the value's class or enum, if no project defines it.
  };

  /// An empty name changes nothing.
  void set_class(std::string_view name);
  void set(std::string_view name, Value value);

  /// Inherits the properties that are not set here from `base`, which must outlive this object.
  void inherit(const Traits& base) { bases_.push_back(&base); }

  /// The own class, or else the first inherited one. Empty if there is none.
  [[nodiscard]] const std::string& class_name() const;

  /// Null if the property is unset.
  [[nodiscard]] const Value* value(std::string_view name) const;
  /// Calls `visit` with each own or inherited property, except those inherited from `left_out`.
  void visit_values(const Traits* left_out, const std::function<void(const Value&)>& visit) const;

  // Each throws BadInput, with the property's name, for a value that is not of its type.
  [[nodiscard]] std::optional<std::string_view> text(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name, double unset) const;
  [[nodiscard]] bool flag(std::string_view name, bool unset) const;

  /// The role from the property `skulk`, or else from the class, or else inherited. A class that
  /// names no role is ignored.
  [[nodiscard]] std::optional<Role> role() const;

 private:
  [[nodiscard]] const Value* find(const std::string& key) const;

  std::map<std::string, Value> values_;  ///< By plain name.
  std::string class_name_;
  std::vector<const Traits*> bases_;
};

}  // namespace skulk::tiled
