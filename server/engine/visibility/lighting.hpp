#pragma once
#include "server/engine/visibility/visibility_map.hpp"
namespace skulk {
class Lighting { public: const VisibilityMap& map() const; };
}
