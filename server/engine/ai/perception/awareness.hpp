#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "server/engine/crowd/agent/agent_pool.hpp"
#include "server/engine/crowd/spec/team_spec.hpp"

namespace skulk {

class Archive;

/// What a watcher knows of one enemy.
struct Contact {
  Handle enemy = 0;
  std::string enemy_id;
  Alertness alertness = Alertness::kCalm;
  double awareness = 0;  ///< From 0 to 1.
  Vec2 place, velocity;  ///< At the last sighting.
  double radius = 0;
  double unseen = 0;  ///< Seconds since the last sighting.
  double away = 0;    ///< The distance from the watcher to `place`.
};

/// An enemy in sight.
struct Spotted {
  Handle enemy = 0;
  const AgentProxy* who = nullptr;
  double visibility = 0;
};

/// An enemy last seen within this distance of a link's end is assumed to have taken the link.
[[nodiscard]] inline double link_reach(double radius, Vec2 velocity) {
  return 3 * radius + 0.2 * length(velocity);
}

/// One watcher's contacts. Awareness rises and fades gradually, so alertness does not flicker.
class Awareness {
 public:
  /// With more enemies than this, the watcher keeps those that it sees best.
  static constexpr std::size_t kMostContacts = 64;

  /// Updates the contacts after a watcher at `eye` has seen `spotted` for `seconds`. `spotted` is
  /// sorted by handle. Adds a copy of a contact to `changed` for each change of its alertness.
  void take(std::span<const Spotted> spotted, Vec2 eye, double seconds, const Detection& rules,
            const AgentPool& pool, std::vector<Contact>& changed);
  /// Drops the contacts for which `is_over` holds. Those that were not calm are added to `changed`,
  /// as calm.
  void forget(const std::function<bool(const Contact&)>& is_over, std::vector<Contact>& changed);
  /// Takes a teammate's call to search for an enemy. Returns whether this watcher begins to search.
  bool hear_of(const Contact& told, const Detection& rules);

  /// From the next look on, the watcher ignores the enemy until the enemy is `leash` away from
  /// `place`. Returns false if the enemy has been caught already.
  bool add_catch(Handle enemy, Vec2 place, double leash);

  /// The enemies that the watcher has noticed or caught, sorted by handle.
  void list_noticed(std::vector<Handle>& noticed) const;
  /// In order of handle.
  [[nodiscard]] const std::vector<Contact>& contacts() const { return contacts_; }
  /// The most important contact. Null while the watcher is calm.
  [[nodiscard]] const Contact* focus() const;
  [[nodiscard]] Alertness alertness() const;

  void serialize(Archive& archive);

 private:
  struct Catch {
    Vec2 place;
    double leash = 0;
  };

  /// Adds the contact if it is new.
  [[nodiscard]] Contact& contact_of(Handle enemy);
  /// Keeps the best `kMostContacts` of the enemies in sight and the contacts. Returns the kept
  /// enemies that are in sight.
  [[nodiscard]] std::vector<Spotted> keep_best_seen(std::span<const Spotted> spotted, Vec2 eye,
                                                    std::vector<Contact>& changed);

  std::vector<Contact> contacts_;
  std::map<Handle, Catch> catches_;
};

[[nodiscard]] bool matters_more(const Contact& one, const Contact& other);

}  // namespace skulk
