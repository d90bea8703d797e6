#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/nav/features/features.hpp"
#include "server/engine/nav/features/profile.hpp"
#include "server/engine/visibility/view.hpp"

namespace skulk {

/// Collects a warning for each name in a request that matches nothing. This is not an error, since
/// the name may be intended, as for a team that is still empty.
class UnmatchedNames {
 public:
  static constexpr std::size_t kMostWarnings = 16;

  /// Both arguments must outlive this object.
  UnmatchedNames(const Views& observers, const Features& features)
      : observers_(observers), features_(features) {}

  /// `owner` is a prefix for the warnings, as in "agent 'thief': ", and may be empty.
  void check(const Profile& profile, std::string_view owner = {});

  /// Warns of each name that `matches` rejects. `lack` fills the gap in "no ... 'name'".
  void check(const std::vector<std::string>& names, std::string_view owner, std::string_view field,
             std::string_view lack, const std::function<bool(const std::string&)>& matches);

  [[nodiscard]] bool has_observer_in(const std::string& team) const;

  [[nodiscard]] std::vector<std::string> take() && { return std::move(warnings_); }

 private:
  [[nodiscard]] bool has_tag(const std::string& tag) const;

  const Views& observers_;
  const Features& features_;
  std::vector<std::string> warnings_;
};

}  // namespace skulk
