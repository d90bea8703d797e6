#include "server/engine/ai/perception/awareness.hpp"

#include <algorithm>
#include <tuple>

namespace skulk {
namespace {

Alertness next_alertness(const Contact& contact, const Detection& rules) {
  switch (contact.alertness) {
    case Alertness::kCalm:
      return contact.awareness >= rules.suspicious_at ? Alertness::kSuspicious : Alertness::kCalm;
    case Alertness::kSuspicious:
      if (contact.awareness == 0) return Alertness::kCalm;
      break;
    case Alertness::kSearching:
      if (contact.unseen > rules.lose_seconds + rules.search_seconds) return Alertness::kCalm;
      break;
    case Alertness::kAlert:
      return contact.unseen > rules.lose_seconds ? Alertness::kSearching : Alertness::kAlert;
  }
  return contact.awareness == 1 && contact.unseen == 0 ? Alertness::kAlert : contact.alertness;
}

void shift(Contact& contact, Alertness to, std::vector<Contact>& changed) {
  if (to == Alertness::kCalm) contact.awareness = 0;
  if (std::exchange(contact.alertness, to) != to) changed.push_back(contact);
}

}  // namespace

void Awareness::take(std::span<const Spotted> spotted, Vec2 eye, double seconds,
                     const Detection& rules, const AgentPool& pool, std::vector<Contact>& changed) {
  std::erase_if(catches_, [&](const auto& entry) {
    const std::optional<std::uint32_t> slot = pool.slot_of(entry.first);
    return !slot || distance(pool.position_in(*slot), entry.second.place) > entry.second.leash;
  });
  if (!catches_.empty()) {
    forget([&](const Contact& contact) { return catches_.contains(contact.enemy); }, changed);
  }
  std::vector<Spotted> best_seen;
  if (spotted.size() + contacts_.size() > kMostContacts) {
    best_seen = keep_best_seen(spotted, eye, changed);
    spotted = best_seen;
  }
  for (Contact& contact : contacts_) contact.unseen += seconds;
  for (const Spotted& one : spotted) {
    if (catches_.contains(one.enemy)) continue;
    Contact& contact = contact_of(one.enemy);
    contact.enemy_id = pool.id_in(one.who->slot);
    contact.awareness =
        std::min(contact.awareness + one.visibility * seconds / rules.detect_seconds, 1.0);
    contact.place = one.who->position;
    contact.velocity = one.who->velocity;
    contact.radius = one.who->radius;
    contact.unseen = 0;
  }
  for (Contact& contact : contacts_) {
    contact.away = distance(eye, contact.place);
    if (contact.unseen > 0 && contact.alertness != Alertness::kAlert) {
      contact.awareness = std::max(contact.awareness - seconds / rules.fade_seconds, 0.0);
    }
    while (next_alertness(contact, rules) != contact.alertness) {
      shift(contact, next_alertness(contact, rules), changed);
    }
  }
  std::erase_if(contacts_, [](const Contact& contact) {
    return contact.alertness == Alertness::kCalm && contact.awareness == 0;
  });
}

std::vector<Spotted> Awareness::keep_best_seen(std::span<const Spotted> spotted, Vec2 eye,
                                               std::vector<Contact>& changed) {
  constexpr double kHysteresis = 1.25;  // Stops two equally visible enemies from alternating.
  const auto is_contact = [&](Handle enemy) {
    return std::ranges::binary_search(contacts_, enemy, {}, &Contact::enemy);
  };
  // Lower ranks are better: enemies in sight by V over distance, then the rest by time unseen.
  std::vector<std::tuple<double, double, Handle>> ranks;
  for (const Spotted& one : spotted) {
    if (catches_.contains(one.enemy)) continue;
    const double bonus = is_contact(one.enemy) ? kHysteresis : 1;
    const double away = distance(eye, one.who->position) + one.who->radius;
    ranks.emplace_back(-bonus * one.visibility / away, 0, one.enemy);
  }
  for (const Contact& contact : contacts_) {
    if (!std::ranges::binary_search(spotted, contact.enemy, {}, &Spotted::enemy)) {
      ranks.emplace_back(0, contact.unseen, contact.enemy);
    }
  }
  if (ranks.size() > kMostContacts) {
    std::ranges::nth_element(ranks, ranks.begin() + kMostContacts);
    ranks.resize(kMostContacts);
  }
  std::vector<Handle> kept;
  kept.reserve(ranks.size());
  for (const auto& rank : ranks) kept.push_back(std::get<Handle>(rank));
  std::ranges::sort(kept);
  forget([&](const Contact& one) { return !std::ranges::binary_search(kept, one.enemy); }, changed);
  std::vector<Spotted> best;
  std::ranges::copy_if(spotted, std::back_inserter(best), [&](const Spotted& one) {
    return std::ranges::binary_search(kept, one.enemy);
  });
  return best;
}

bool Awareness::add_catch(Handle enemy, Vec2 place, double leash) {
  return catches_.try_emplace(enemy, Catch{place, leash}).second;
}

void Awareness::list_noticed(std::vector<Handle>& noticed) const {
  noticed.clear();
  for (const Contact& contact : contacts_) noticed.push_back(contact.enemy);
  for (const auto& [enemy, caught] : catches_) noticed.push_back(enemy);
  std::ranges::sort(noticed);
}

void Awareness::forget(const std::function<bool(const Contact&)>& is_over,
                       std::vector<Contact>& changed) {
  for (Contact& contact : contacts_) {
    if (is_over(contact)) shift(contact, Alertness::kCalm, changed);
  }
  std::erase_if(contacts_, is_over);
}

bool Awareness::hear_of(const Contact& told, const Detection& rules) {
  if (catches_.contains(told.enemy)) return false;
  Contact& contact = contact_of(told.enemy);
  if (contact.alertness == Alertness::kAlert) return false;
  const Contact before = std::exchange(contact, told);
  contact.awareness = std::max(before.awareness, rules.suspicious_at);
  contact.unseen = rules.lose_seconds;
  return before.alertness != Alertness::kSearching;
}

Contact& Awareness::contact_of(Handle enemy) {
  const auto found = std::ranges::lower_bound(contacts_, enemy, {}, &Contact::enemy);
  return found != contacts_.end() && found->enemy == enemy ? *found
                                                           : *contacts_.insert(found, {enemy});
}

const Contact* Awareness::focus() const {
  const auto first = std::ranges::min_element(contacts_, matters_more);
  return first == contacts_.end() || first->alertness == Alertness::kCalm ? nullptr : &*first;
}

Alertness Awareness::alertness() const {
  const Contact* contact = focus();
  return contact != nullptr ? contact->alertness : Alertness::kCalm;
}

bool matters_more(const Contact& one, const Contact& other) {
  return std::tie(other.alertness, one.unseen, one.away) <
         std::tie(one.alertness, other.unseen, other.away);
}

}  // namespace skulk
