#pragma once

#include <string_view>

#include "skulk/v1/observer.pb.h"

namespace skulk {

void warn_of(const google::protobuf::RepeatedPtrField<v1::MovedEye>& moved_eyes);

/// Prints those of a reply's warnings that this process has not printed yet.
void warn_of(const google::protobuf::RepeatedPtrField<std::string>& warnings);

/// Warns if the revision's observers are in doubt.
void warn_of(const v1::Revision& revision, std::string_view environment_id);

}  // namespace skulk
