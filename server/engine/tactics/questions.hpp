#pragma once

#include "server/engine/tactics/sortie.hpp"

/// Each gives its options in order, and leaves the status alone if there are some.
namespace skulk::tactics {

[[nodiscard]] TacticalAnswer answer(const Sortie& sortie, const ask::Hide& question);
[[nodiscard]] TacticalAnswer answer(const Sortie& sortie, const ask::Vantage& question);
[[nodiscard]] TacticalAnswer answer(const Sortie& sortie, const ask::Flee& question);
[[nodiscard]] TacticalAnswer answer(const Sortie& sortie, const ask::Alternatives& question);

}  // namespace skulk::tactics
