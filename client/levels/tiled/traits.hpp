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

/// The form in which names are compared: "Max Radius", "maxRadius" and "max_radius" are one.
[[nodiscard]] std::string plain_name(std::string_view name);

// Each throws BadInput for text that is not of its type.
[[nodiscard]] double to_number(std::string_view text);
[[nodiscard]] bool to_flag(std::string_view text);

/// The class and the custom properties of something, in front of those that it inherits.
/// A property that is empty counts as unset.
class Traits {
 public:
  struct Value {
    std::string name;                ///< As it was written.
    std::vector<std::string> items;  ///< None if it is empty, and one unless it is a list.
    bool is_list = false;
    std::string unknown_type;  ///< Its class, or the enum of its number, if no project has that.
  };

  /// An empty name changes nothing.
  void set_class(std::string_view name);
  void set(std::string_view name, Value value);

  /// Takes from `base` what it has no value of its own for. `base` must outlive it.
  void inherit(const Traits& base) { bases_.push_back(&base); }

  /// Its own, or else the first that it inherits. Empty if it has none.
  [[nodiscard]] const std::string& class_name() const;

  /// Null if it is unset.
  [[nodiscard]] const Value* value(std::string_view name) const;
  /// Calls `visit` with each property that it has or inherits, except through `left_out`.
  void visit_values(const Traits* left_out, const std::function<void(const Value&)>& visit) const;

  // Each throws BadInput, with the property's name, for a value that is not of its type.
  [[nodiscard]] std::optional<std::string_view> text(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name, double unset) const;
  [[nodiscard]] bool flag(std::string_view name, bool unset) const;

  /// From the property `skulk`, or else from the class, or else inherited. A class of the game's
  /// own counts as none.
  [[nodiscard]] std::optional<Role> role() const;

 private:
  [[nodiscard]] const Value* find(const std::string& key) const;

  std::map<std::string, Value> values_;  ///< By plain name.
  std::string class_name_;
  std::vector<const Traits*> bases_;
};

}  // namespace skulk::tiled
