#include "client/levels/tiled/spelling.hpp"

#include <algorithm>
#include <numeric>

#include "client/levels/tiled/fields.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::tiled {
namespace {

constexpr std::size_t kMostLetters = 40;  ///< Names are cut to this length to compare or show them.

/// The edit distance between two words, in which swapping neighbouring letters is one edit.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(edits[0].begin(), edits[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    edits[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      edits[i][j] = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                              edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
      }
    }
  }
  return edits.back().back();
}

/// The edit distance, but at most 2 if one name contains the other, as "view_range" does "range".
std::size_t remoteness(const std::string& given, const std::string& known) {
  const std::string a = plain_name(given.substr(0, kMostLetters));
  const std::string b = plain_name(known);
  const bool holds = a.find(b) != std::string::npos || b.find(a) != std::string::npos;
  return std::min(edits_between(a, b), holds && a.size() > 2 && b.size() > 2 ? 2 : kMostLetters);
}

/// The properties that a role reads. Empty for a role that reads almost none.
std::vector<std::string> properties_of(Role role) {
  const auto with = [](const google::protobuf::Descriptor* type, std::vector<std::string> more) {
    std::vector<std::string> names = property_names(*type);
    names.insert(names.end(), more.begin(), more.end());
    names.insert(names.end(), {"skulk", "collides"});
    return names;
  };
  switch (role) {
    case Role::kZone:
      return with(v1::Zone::descriptor(), {"thickness"});
    case Role::kDoor:
      return with(v1::Door::descriptor(), {"locked"});
    case Role::kLink:
      return with(v1::Link::descriptor(), {"to"});
    case Role::kGuard:
    case Role::kPatrol:
      return with(v1::Observer::descriptor(), {"patrol", "speed", "pause", "loop"});
    case Role::kStart:
      return with(v1::PathQuery::descriptor(), {"goal"});
    default:
      return {};
  }
}

}  // namespace

void SpellCheck::check_properties(const std::string& place, const Traits& traits,
                                  const Traits* layer, Role role) {
  if (role < Role::kZone || role > Role::kStart) return;
  std::vector<std::string> known;
  traits.visit_values(layer, [&](const Traits::Value& value) {
    const std::string plain = plain_name(value.name);
    if (!checked_.emplace(role, plain).second) return;
    if (known.empty()) known = properties_of(role);
    const auto is_it = [&](const std::string& name) { return plain_name(name) == plain; };
    const auto is_within = [&](const std::string& name) {
      return plain_name(name).starts_with(plain + '.');
    };
    const std::string shown = value.name.substr(0, kMostLetters);
    if (std::ranges::any_of(known, is_it)) return;
    if (!std::ranges::any_of(known, is_within)) {
      const std::string& nearest = *std::ranges::min_element(
          known, {}, [&](const std::string& name) { return remoteness(value.name, name); });
      warn_(fmt::format("{}: a {} has no property '{}', so it is passed over; the nearest is '{}'",
                        place, name_of(role), shown, nearest));
    } else if (!value.unknown_type.empty()) {
      warn_(fmt::format("{}: {}: the defaults of its class '{}' are unknown; give --project", place,
                        shown, value.unknown_type.substr(0, kMostLetters)));
    }
  });
}

void SpellCheck::check_class(const std::string& place, const Traits& traits) {
  const std::string given = traits.class_name().substr(0, kMostLetters);
  if (given.empty() || traits.text("skulk") || !checked_classes_.insert(given).second) return;
  for (int i = 0; i < static_cast<int>(Role::kNone); ++i) {
    const std::string_view role = name_of(static_cast<Role>(i));
    if (edits_between(plain_name(given), role) != 1) continue;
    warn_(fmt::format("{}: the class '{}' is no role, so it is passed over; the nearest is '{}'",
                      place, given, role));
  }
}

}  // namespace skulk::tiled
