#pragma once

#include <string>
#include <vector>

#include "server/api/convert/geometry.hpp"
#include "server/engine/path/query/path.hpp"
#include "server/engine/path/query/query.hpp"
#include "skulk/v1/path.pb.h"

namespace skulk::service {

/// Each throws InvalidInput.
[[nodiscard]] Budget from_proto(const v1::Budget& message);
[[nodiscard]] PathQuery from_proto(const v1::PathQuery& message);

[[nodiscard]] std::vector<LinkUse> from_proto(const Repeated<v1::LinkUse>& messages);

/// `id` is the query's.
void write(const std::string& id, const Path& path, v1::Path* out);
void write_refusal(const std::string& id, const Fault& fault, v1::Path* out);

}  // namespace skulk::service
