#include "server/engine/ai/perception/occupancy_map.hpp"

#include <numeric>

namespace skulk {
namespace {

constexpr int kWays = OccupancyGrid::kWays;
constexpr int kRest = kWays;
/// A smaller probability counts as 0, which avoids slow subnormal numbers.
constexpr float kTrace = 1e-24F;

// After each stride, the probability that the walker goes straight on, turns by 45 or 90 degrees to
// a given side, or rests. `kSetsOff` is the probability that a rest ends.
constexpr float kGoesOn = 0.76F;
constexpr float kBears = 0.08F;
constexpr float kTurns = 0.01F;
constexpr float kRests = 0.06F;
constexpr float kSetsOff = 0.03F;

}  // namespace

OccupancyMap::OccupancyMap(const OccupancyGrid& occupancy_grid)
    : probabilities_(occupancy_grid.grid().size()), totals_(occupancy_grid.grid().size()) {
  for (const int cell : occupancy_grid.free_cells()) {
    probabilities_[cell].fill(kSetsOff / kWays);
    probabilities_[cell][kRest] = kRests;
  }
  add_up();
}

OccupancyMap::OccupancyMap(const OccupancyGrid& occupancy_grid, int cell, Vec2 velocity,
                           std::span<const int> others)
    : probabilities_(occupancy_grid.grid().size()), totals_(occupancy_grid.grid().size()) {
  const auto way = std::lround(degrees_of(velocity) / 45 + kWays) % kWays;
  const auto add = [&](int at, float share) {
    for (float& fraction : probabilities_[at]) fraction += share;
    probabilities_[at][velocity == Vec2{} ? kRest : way] += share * kWays;
  };
  add(cell, 1);
  for (const int other : others) add(other, 1 / static_cast<float>(others.size()));
  add_up();
}

int OccupancyMap::spread(const OccupancyGrid& occupancy_grid, double length, int most_strides) {
  int strides = 0;
  owed_ = std::min<double>(owed_ + length / occupancy_grid.grid().cell_size, most_strides);
  for (; owed_ >= 1; owed_ -= 1, ++strides) stride(occupancy_grid);
  return strides;
}

void OccupancyMap::stride(const OccupancyGrid& occupancy_grid) {
  owed_diagonal_ += std::numbers::sqrt2 / 2;
  const bool diagonals_move = owed_diagonal_ >= 1;
  if (diagonals_move) owed_diagonal_ -= 1;

  thread_local std::vector<Probabilities> next;
  next.assign(probabilities_.size(), {});
  for (int cell = 0; cell < std::ssize(probabilities_); ++cell) {
    if (totals_[cell] < kTrace) continue;
    const Probabilities& here = probabilities_[cell];
    next[cell][kRest] += here[kRest] * (1 - kSetsOff);
    for (int way = 0; way < kWays; ++way) {
      const float fraction = here[way] + here[kRest] * (kSetsOff / kWays);
      if (way % 2 == 1 && !diagonals_move) {
        next[cell][way] += fraction;
        continue;
      }
      // Reversing at a wall keeps a uniform map uniform. Any other turn would fill the corners.
      const bool open = occupancy_grid.leads(cell, way);
      const int on = open ? way : (way + kWays / 2) % kWays;
      Probabilities& there = next[open ? occupancy_grid.beside(cell, way) : cell];
      there[on] += fraction * kGoesOn;
      there[(on + 1) % kWays] += fraction * kBears;
      there[(on + kWays - 1) % kWays] += fraction * kBears;
      there[(on + 2) % kWays] += fraction * kTurns;
      there[(on + kWays - 2) % kWays] += fraction * kTurns;
      there[kRest] += fraction * kRests;
    }
  }
  probabilities_.swap(next);
  take_jumps(occupancy_grid);
  add_up();
}

// Both directions of a jump carry the same fraction, so a uniform map stays uniform.
void OccupancyMap::take_jumps(const OccupancyGrid& occupancy_grid) {
  std::vector<Probabilities> taken;
  for (const OccupancyGrid::Jump& jump : occupancy_grid.jumps()) {
    const double strides = std::max(jump.cost / occupancy_grid.grid().cell_size, 1.0);
    Probabilities& moved = taken.emplace_back(probabilities_[jump.from]);
    const auto fraction = static_cast<float>(std::max(0.5 / std::sqrt(strides), 0.05));
    for (int way = 0; way <= kRest; ++way) probabilities_[jump.from][way] -= moved[way] *= fraction;
  }
  for (std::size_t i = 0; i < taken.size(); ++i) {
    for (int way = 0; way <= kRest; ++way)
      probabilities_[occupancy_grid.jumps()[i].to][way] += taken[i][way];
  }
}

void OccupancyMap::rule_out(const OccupancyGrid& occupancy_grid, std::span<const int> cells) {
  bool any = false;
  for (const int cell : cells) {
    any = any || totals_[cell] > 0;
    probabilities_[cell] = {};
  }
  if (any) add_up();
  if (std::ranges::none_of(totals_, [](float total) { return total > 0; }))
    *this = OccupancyMap(occupancy_grid);
}

void OccupancyMap::blend(const OccupancyMap& other, float fraction) {
  for (std::size_t cell = 0; cell < probabilities_.size(); ++cell) {
    for (int way = 0; way <= kRest; ++way) {
      probabilities_[cell][way] =
          std::lerp(probabilities_[cell][way], other.probabilities_[cell][way], fraction);
    }
  }
  add_up();
}

void OccupancyMap::add_up() {
  double sum = 0;
  for (std::size_t cell = 0; cell < probabilities_.size(); ++cell) {
    totals_[cell] = std::reduce(probabilities_[cell].begin(), probabilities_[cell].end());
    sum += totals_[cell];
  }
  const float scale = sum > kTrace ? static_cast<float>(1 / sum) : 0;
  for (std::size_t cell = 0; cell < probabilities_.size(); ++cell) {
    totals_[cell] *= scale;
    for (float& fraction : probabilities_[cell]) fraction *= scale;
  }
}

}  // namespace skulk
