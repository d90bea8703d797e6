#include "server/engine/behaviour/awareness.hpp"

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
                     const Detection& rules, const Roll& roll, std::vector<Contact>& changed) {
  for (Contact& contact : contacts_) contact.unseen += seconds;
  for (const Spotted& one : spotted) {
    if (contact_of(one.enemy) == nullptr) continue;
    Contact& contact = *contact_of(one.enemy);
    contact.enemy_id = roll.id_in(one.who->slot);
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

void Awareness::forget(const std::function<bool(const Contact&)>& is_over,
                       std::vector<Contact>& changed) {
  for (Contact& contact : contacts_) {
    if (is_over(contact)) shift(contact, Alertness::kCalm, changed);
  }
  std::erase_if(contacts_, is_over);
}

bool Awareness::hear_of(const Contact& told, const Detection& rules) {
  if (contact_of(told.enemy) == nullptr) return false;
  Contact& contact = *contact_of(told.enemy);
  if (contact.alertness == Alertness::kAlert) return false;
  const Contact before = std::exchange(contact, told);
  contact.awareness = std::max(before.awareness, rules.suspicious_at);
  contact.unseen = rules.lose_seconds;
  return before.alertness != Alertness::kSearching;
}

Contact* Awareness::contact_of(Handle enemy) {
  const auto found = std::ranges::lower_bound(contacts_, enemy, {}, &Contact::enemy);
  if (found != contacts_.end() && found->enemy == enemy) return &*found;
  return contacts_.size() < kMostContacts ? &*contacts_.insert(found, {enemy}) : nullptr;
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
