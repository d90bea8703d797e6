#pragma once

#include <functional>

#include "server/engine/path/search/route.hpp"

namespace skulk {

using SearchBetween = std::function<Route(const Endpoint& from, const Endpoint& to)>;

/// A search tells costs apart only by a fraction of the whole, so a huge price for a link, door or
/// zone blurs the rest of a route. If prices dwarf the length of `walks`, this replaces each
/// stretch between the highest prices with the result of `search`.
void search_between_high_prices(const NavQuery& nav, const SearchBetween& search,
                                std::vector<Walk>& walks);

}  // namespace skulk
