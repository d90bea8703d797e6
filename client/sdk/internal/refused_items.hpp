#pragma once

#include "skulk/v1/tick.pb.h"

namespace skulk::sdk {

/// Takes out of a frame's changes what its reply says was left out. The removal of an observer or
/// a member that is not there stays: it holds, and the frame may have done it in an earlier epoch.
void drop_refused_items(const v1::TickResponse& reply, v1::TickRequest& frame);

}  // namespace skulk::sdk
