#pragma once

#include <google/protobuf/message.h>

#include "client/levels/tiled/limits.hpp"
#include "client/levels/tiled/traits.hpp"

namespace skulk::tiled {

/// Sets each number, flag, string, enum and list of strings in `message`, except `id`, from the
/// property of the same name. The name may leave out "_degrees", a list's name may be singular, and
/// "filter.exclude_tags" names a nested field. A list is a Tiled list, or is separated by commas.
/// An enum's value needs no prefix. Counts strings against `letters`. Throws BadInput with the
/// property's name.
void set_fields(const Traits& traits, google::protobuf::Message& message, SizeBudget& letters);

/// All the property names that set_fields() accepts for a type of message.
[[nodiscard]] std::vector<std::string> property_names(const google::protobuf::Descriptor& type);

}  // namespace skulk::tiled
