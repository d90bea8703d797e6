#include "client/session/warnings.hpp"

#include <spdlog/spdlog.h>

#include <mutex>
#include <set>

#include "client/levels/text.hpp"

namespace skulk {

void warn_of(const google::protobuf::RepeatedPtrField<v1::MovedEye>& moved_eyes) {
  for (const v1::MovedEye& moved : moved_eyes) {
    spdlog::warn("observer {:?} is at a wall or out of bounds, and sees from {:.10g},{:.10g}",
                 moved.observer_id(), moved.eye().x(), moved.eye().y());
  }
}

void warn_of(const std::string& warning) {
  constexpr std::size_t kMostRemembered = 1024;
  static std::mutex mutex;
  static std::set<std::string> printed;
  const std::scoped_lock lock(mutex);
  if (printed.size() == kMostRemembered) printed.clear();
  if (printed.insert(warning).second) spdlog::warn("{}", printable(warning));
}

void warn_of(const google::protobuf::RepeatedPtrField<std::string>& warnings) {
  for (const std::string& warning : warnings) warn_of(warning);
}

void warn_of(const v1::Revision& revision, std::string_view environment_id) {
  if (!revision.observers_in_doubt()) return;
  spdlog::warn(
      "the observers of {0} are in doubt after a crash, so \"unseen\" may be wrong; "
      "put them right, then run: skulk observers confirm --env {0}",
      environment_id);
}

}  // namespace skulk
