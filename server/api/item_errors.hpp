#pragma once

#include <string>

#include "server/api/status_code.hpp"
#include "server/engine/level/refusals.hpp"
#include "skulk/v1/tick.pb.h"

/// Reports the items that were left out of a frame.
namespace skulk::service {

inline StatusCode code_behind(const RefusedChange& change) {
  try {
    std::rethrow_exception(change.cause);
  } catch (const Error& error) {
    return code_of(error);
  }
}

inline void write_error(const std::string& id, const std::string& item, const Fault& fault,
                        StatusCode code, v1::ItemError* out) {
  out->set_id(id);
  out->set_item(item);
  out->set_message(fault.message());
  out->set_field(fault.field);
  out->set_reason(fault.reason);
  out->set_code(static_cast<std::uint32_t>(code));
}

}  // namespace skulk::service
