#include "server/registry/saves.hpp"

#include "server/api/convert/environment.hpp"
#include "server/api/fields.hpp"
#include "server/api/limits.hpp"
#include "server/store/sealed.hpp"

namespace skulk::service {

void send_save(const v1::SaveEnvironmentRequest& request, LoadedEnvironment& loaded, Quota& quota,
               const CancelCheck& cancelled, const Send<v1::SaveEnvironmentResponse>& send) {
  constexpr std::size_t kPartBytes = 1 << 20;
  v1::SaveEnvironmentResponse part;
  store::Checkpoint checkpoint;
  {
    const LoadedEnvironment::Freeze frozen = loaded.freeze(cancelled);
    write(loaded.snapshot()->revision(), part.mutable_revision());
    checkpoint = loaded.checkpoint(frozen);
  }
  *part.mutable_position() = checkpoint.position();
  const std::string data =
      request.checkpoint() ? store::seal(checkpoint) : std::move(*checkpoint.mutable_world());
  check_count(data.size(), limits::kSavedWorldBytes, "data", "bytes");
  quota.check_reply(data.size());
  for (std::size_t sent = 0; sent < data.size(); sent += kPartBytes, part.Clear()) {
    part.set_data(data.substr(sent, kPartBytes));
    send(part);
  }
}

}  // namespace skulk::service
