#pragma once

#include "skulk/v1/crowd.pb.h"

namespace skulk::cli {

using Events = google::protobuf::RepeatedPtrField<v1::Event>;

/// Prints a blank line and a table, unless there are no events.
void print_events(const Events& events);

}  // namespace skulk::cli
