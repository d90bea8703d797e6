#include "server/engine/crowd/agent/neighbours.hpp"

#include <array>
#include <bit>
#include <numeric>

namespace skulk {
namespace {

constexpr double kCellRadii = 5;
constexpr std::uint32_t kMostFound = 256;

/// A key that is equal for agents, or bodies, of one layer whose radii are in the same power of 4.
int kind_of(const AgentProxy& member) {
  const auto power = static_cast<int>(std::bit_cast<std::uint64_t>(member.radius) >> 53U);
  return power * 8 + static_cast<int>(member.layer) * 2 +
         (member.motion == MotionState::kBody ? 1 : 0);
}

}  // namespace

void Neighbours::form_groups() {
  groups_.clear();
  std::size_t index = 0;
  for (const AgentProxy& member : everyone_) {
    const int kind = kind_of(member);
    if (index == groups_.size() || groups_[index].kind != kind) {
      index = std::ranges::find(groups_, kind, &Group::kind) - groups_.begin();
      if (index == groups_.size()) {
        groups_.push_back({kind, member.layer, member.motion == MotionState::kBody});
      }
    }
    Group& group = groups_[index];
    keys_[member.slot] = index;
    ++group.count;
    group.largest_radius = std::max(group.largest_radius, member.radius);
    group.top_speed = std::max(group.top_speed, squared(member.velocity));
  }
  std::uint32_t cells = 0;
  for (Group& group : groups_) {
    group.top_speed = std::sqrt(group.top_speed);
    group.cells_per_unit = 1 / std::max(kCellRadii * group.largest_radius, group.top_speed / 2);
    group.side_bits = static_cast<int>(std::bit_width(group.count) + 1) / 2;
    group.first_cell = cells;
    cells += 1U << (2 * group.side_bits);
  }
  starts_.assign(cells + 2, 0);
}

void Neighbours::fill(std::span<const AgentProxy> everyone) {
  everyone_ = everyone;
  teams_.emplace();
  keys_.resize(everyone.size());
  form_groups();
  for (const AgentProxy& member : everyone) {
    std::uint32_t& key = keys_[member.slot];
    const Group& group = groups_[key];
    const std::int64_t last = (std::int64_t{1} << group.side_bits) - 1;
    key = group.first_cell + ((group.line_of(member.position.y) & last) << group.side_bits) +
          (group.line_of(member.position.x) & last);
    ++starts_[key + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sorted_.resize(everyone.size());
  positions_.resize(everyone.size());
  for (const AgentProxy& member : everyone) {
    const std::uint32_t place = starts_[keys_[member.slot] + 1]++;
    keys_[member.slot] = place;
    sorted_[place] = member;
    positions_[place] =
        member.motion == MotionState::kAbsent ? Vec2{kInfinity, 0} : member.position;
  }
}

bool Neighbours::find(const Group& group, const AgentProxy& self, double gap,
                      std::vector<Neighbour>& found) const {
  const Vec2 point = self.position;
  const double range = self.radius + gap + group.largest_radius;
  std::array<std::uint32_t, kMostFound + 1> near;
  std::uint32_t count = 0;
  const std::uint32_t own = keys_[self.slot];
  const Vec2* positions = positions_.data();
  const double limit = squared(range);
  visit_rows(group, point, range, [&](std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t i = first; i < end && count < kMostFound; ++i) {
      near[count] = i;  // Branchless, since a branch would be mispredicted half of the time.
      count += static_cast<std::uint32_t>(squared(positions[i] - point) < limit) &
               static_cast<std::uint32_t>(i != own);
    }
  });
  for (const std::uint32_t index : std::span(near).first(count)) {
    const AgentProxy& other = sorted_[index];
    const double away = distance(point, other.position);
    if (away < self.radius + gap + other.radius) {
      found.push_back({&other, other.position - point, away});
    }
  }
  return count < kMostFound;
}

bool Neighbours::find_agents(const AgentProxy& self, double gap,
                             std::vector<Neighbour>& found) const {
  bool all = true;
  for (const Group& group : groups_) {
    if (group.bodies || !layers_meet(group.layer, self.layer)) continue;
    all = find(group, self, gap, found) && all;
  }
  return all;
}

void Neighbours::find_bodies(const AgentProxy& self, double gap, double seconds,
                             std::vector<Neighbour>& found) const {
  for (const Group& group : groups_) {
    if (group.bodies && layers_meet(group.layer, self.layer)) {
      find(group, self, gap + seconds * group.top_speed, found);
    }
  }
}

const Neighbours::Teams& Neighbours::teams() const {
  return teams_->get([&] {
    Teams all;
    for (const AgentProxy& member : everyone_) all[member.team].push_back(member.slot);
    return all;
  });
}

std::span<const std::uint32_t> Neighbours::members_of(Team team) const {
  const auto found = teams().find(team);
  return found == teams().end() ? std::span<const std::uint32_t>() : found->second;
}

}  // namespace skulk
