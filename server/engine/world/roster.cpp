#include "server/engine/world/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "server/engine/core/parallel.hpp"
#include "server/engine/world/limits.hpp"
#include "server/engine/world/validate.hpp"

namespace skulk {
namespace {

void check_count(std::size_t count, std::string_view field) {
  if (count <= limits::kObservers) return;
  throw LimitExceeded(fmt::format("{}: would make {} observers, the limit is {}", field, count,
                                  limits::kObservers));
}

/// Sorts changes into the views that stay and the observers that need a new one.
class Roster {
 public:
  Roster(const Lighting& before, bool clear, std::vector<RefusedChange>* refused)
      : before_(before), clear_(clear), refused_(refused), kept_(before.views().size(), !clear) {}

  /// Runs `apply`, which changes nothing if it throws. `id_field` leads from the item to its id.
  template <typename Apply>
  void take(std::string_view list, std::size_t index, const std::string& id,
            std::string_view id_field, const Apply& apply) {
    const auto refuse = [&]<typename Kind>(std::string_view joint, const Kind& error) {
      const std::string message = fmt::format("{}[{}]{}{}", list, index, joint, error.what());
      if (refused_ == nullptr) throw Kind(message);
      refused_->push_back({id, message});
    };
    if (named_.contains(id)) {
      return refuse(id_field, InvalidInput(fmt::format(": '{}' appears more than once", id)));
    }
    try {
      apply();
      named_.insert(id);
    } catch (const InvalidInput& error) {
      refuse(".", error);
    } catch (const NotFound& error) {
      refuse(id_field, error);
    }
  }

  void set(const Observer& observer) {
    validate(observer);
    const std::size_t index = before_.index_of(observer.id);
    const bool same = index < kept_.size() && before_.views()[index]->observer() == observer;
    if (index < kept_.size()) kept_[index] = same;
    if (!same) fresh_.push_back(observer);
  }

  void move(const ObserverMove& move) {
    validate(move);
    Observer observer = before_.views()[existing(move.id)]->observer();
    observer.position = move.position.value_or(observer.position);
    observer.heading_degrees = move.heading_degrees.value_or(observer.heading_degrees);
    set(observer);
  }

  void remove(const std::string& id) { kept_[existing(id)] = false; }

  [[nodiscard]] std::size_t size() const { return std::ranges::count(kept_, true) + fresh_.size(); }
  [[nodiscard]] bool changed() const { return !fresh_.empty() || size() != kept_.size(); }

  [[nodiscard]] Views views(const Level& level, const CancelCheck& cancelled) const {
    Views views(fresh_.size());
    parallel_for(fresh_.size(), [&](std::size_t i) {
      if (i % 64 == 0) throw_if_cancelled(cancelled);
      views[i] = std::make_shared<const View>(level.view_of(fresh_[i]));
    });
    const auto by_id = [](const auto& a, const auto& b) {
      return a->observer().id < b->observer().id;
    };
    std::ranges::sort(views, by_id);
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      if (kept_[i]) views.push_back(before_.views()[i]);
    }
    std::inplace_merge(views.begin(), views.begin() + std::ssize(fresh_), views.end(), by_id);
    return views;
  }

 private:
  [[nodiscard]] std::size_t existing(std::string_view id) const {
    const std::size_t index = before_.index_of(id);
    if (clear_ || index == kept_.size()) throw NotFound(fmt::format(": no observer '{}'", id));
    return index;
  }

  const Lighting& before_;
  bool clear_;
  std::vector<RefusedChange>* refused_;
  std::unordered_set<std::string_view> named_;
  std::vector<bool> kept_;  ///< For each view from before.
  std::vector<Observer> fresh_;
};

}  // namespace

std::optional<Views> apply_changes(const Level& level, const Lighting& before,
                                   const ObserverChanges& changes, std::string_view set_name,
                                   const CancelCheck& cancelled,
                                   std::vector<RefusedChange>* refused) {
  check_count(changes.set.size(), set_name);
  Roster roster(before, changes.clear, refused);
  for (std::size_t i = 0; i < changes.set.size(); ++i) {
    roster.take(set_name, i, changes.set[i].id, ".id", [&] { roster.set(changes.set[i]); });
  }
  for (std::size_t i = 0; i < changes.move.size(); ++i) {
    roster.take("move", i, changes.move[i].id, ".id", [&] { roster.move(changes.move[i]); });
  }
  for (std::size_t i = 0; i < changes.remove.size(); ++i) {
    roster.take("remove", i, changes.remove[i], "", [&] { roster.remove(changes.remove[i]); });
  }
  check_count(roster.size(), set_name);
  if (!roster.changed()) return std::nullopt;
  return roster.views(level, cancelled);
}

}  // namespace skulk
