#pragma once

#include <string_view>

#include "skulk/v1/observer.pb.h"

namespace skulk {

void warn_of(const google::protobuf::RepeatedPtrField<v1::MovedEye>& moved_eyes);

/// Each prints a warning unless this process has printed it before.
void warn_of(const std::string& warning);
void warn_of(const google::protobuf::RepeatedPtrField<std::string>& warnings);

/// Warns if the revision's observers are in doubt.
void warn_of(const v1::Revision& revision, std::string_view environment_id);

}  // namespace skulk
