#pragma once

#include <fmt/format.h>

#include <functional>
#include <optional>
#include <unordered_set>

#include "server/engine/level/refusals.hpp"
#include "server/engine/level/validate.hpp"

namespace skulk {

/// One change to one item of a list.
template <typename Item>
struct ItemEdit {
  const Item* before = nullptr;  ///< Null: the item is added.
  std::optional<Item> after;     ///< Unset: the item is removed.
  std::string_view field;        ///< The request's list that has this change, at `index`.
  std::size_t index = 0;
};

/// Validates changes to a list of items with ids, and keeps the changes that alter something. The
/// changes must outlive this object.
template <typename Item>
class ListEdit {
 public:
  /// Null for an unknown id.
  using Find = std::function<const Item*(std::string_view)>;

  ListEdit(std::string_view noun, Find find, Refusals refusals)
      : noun_(noun), find_(std::move(find)), refusals_(refusals) {}

  /// Adds or replaces items. `settle(item)` returns the value to store for a valid item.
  template <typename Settle = std::identity>
  void set(std::string_view field, const std::vector<Item>& items, const Settle& settle = {}) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      take(field, i, items[i].id, "id", [&](const Item*) {
        must::be_name(items[i].id, "id");
        validate(items[i]);
        return Item(settle(items[i]));
      });
    }
  }

  /// Modifies existing items. `apply(change, item)` edits a copy of the item that a change names.
  template <typename Change, typename Apply>
  void amend(std::string_view field, const std::vector<Change>& changes, const Apply& apply) {
    for (std::size_t i = 0; i < changes.size(); ++i) {
      take(field, i, changes[i].id, "id", [&](const Item* before) {
        validate(changes[i]);
        Item item = existing(before, changes[i].id, "id");
        apply(changes[i], item);
        return item;
      });
    }
  }

  void remove(std::string_view field, const std::vector<std::string>& ids) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      take(field, i, ids[i], "", [&](const Item* before) {
        existing(before, ids[i], "");
        return std::nullopt;
      });
    }
  }

  /// Whether an item that was not refused has this id.
  [[nodiscard]] bool names(std::string_view id) const { return named_.contains(id); }
  [[nodiscard]] std::vector<ItemEdit<Item>>& edits() { return edits_; }

 private:
  /// `make(before)` returns the item's new value.
  template <typename Make>
  void take(std::string_view field, std::size_t index, const std::string& id,
            std::string_view id_field, const Make& make) {
    refusals_.attempt(field, index, id, [&] {
      if (names(id)) throw InvalidInput(id_field, fmt::format("'{}' appears more than once", id));
      const Item* before = find_(id);
      std::optional<Item> after = make(before);
      named_.insert(id);
      if (before == nullptr || after != *before) {
        edits_.push_back({before, std::move(after), field, index});
      }
    });
  }

  const Item& existing(const Item* item, std::string_view id, std::string_view id_field) const {
    if (item == nullptr) throw NotFound(id_field, fmt::format("no {} '{:.200}'", noun_, id));
    return *item;
  }

  std::string_view noun_;
  Find find_;
  Refusals refusals_;
  std::unordered_set<std::string_view> named_;
  std::vector<ItemEdit<Item>> edits_;
};

/// Applies the set fields of a move to an observer or an obstacle.
template <typename Move, typename Item>
void apply_move(const Move& move, Item& item) {
  item.position = move.position.value_or(item.position);
  item.heading_degrees = move.heading_degrees.value_or(item.heading_degrees);
}

}  // namespace skulk
