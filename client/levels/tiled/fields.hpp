#pragma once

#include <google/protobuf/message.h>

#include "client/levels/tiled/limits.hpp"
#include "client/levels/tiled/traits.hpp"

namespace skulk::tiled {

/// Sets each number, flag, text, enum and list of texts in `message`, other than `id`, for which
/// there is a property of the same name. The name may leave out "_degrees", and a list's may be
/// singular; "filter.exclude_tags" is a field of a field. A list is one of Tiled's, or is separated
/// by commas, and an enum's value has no prefix. Pays for texts from `letters`. Throws BadInput
/// with the property's name.
void set_fields(const Traits& traits, google::protobuf::Message& message, Allowance& letters);

/// All the names by which it takes properties for a type of message.
[[nodiscard]] std::vector<std::string> property_names(const google::protobuf::Descriptor& type);

}  // namespace skulk::tiled
