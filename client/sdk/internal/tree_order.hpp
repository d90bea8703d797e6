#pragma once

#include <map>
#include <string>

#include "skulk/v1/tree.pb.h"

namespace skulk::sdk {

/// Lists trees, which are given by id, so that each comes after those of them that it names.
[[nodiscard]] google::protobuf::RepeatedPtrField<v1::Tree> subtrees_first(
    std::map<std::string, v1::Tree> trees);

}  // namespace skulk::sdk
