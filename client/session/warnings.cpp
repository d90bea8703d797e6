#include "client/session/warnings.hpp"

#include <spdlog/spdlog.h>

namespace skulk {

void warn_of(const google::protobuf::RepeatedPtrField<v1::MovedEye>& moved_eyes) {
  for (const v1::MovedEye& moved : moved_eyes) {
    spdlog::warn("observer {:?} is at a wall or out of bounds, and sees from {:.10g},{:.10g}",
                 moved.observer_id(), moved.eye().x(), moved.eye().y());
  }
}

void warn_of(const v1::Revision& revision, std::string_view environment_id) {
  if (!revision.observers_in_doubt()) return;
  spdlog::warn(
      "the observers of {0} are in doubt after a crash, so \"unseen\" may be wrong; "
      "put them right, then run: skulk observers confirm --env {0}",
      environment_id);
}

}  // namespace skulk
