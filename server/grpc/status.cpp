#include "server/grpc/status.hpp"

namespace skulk::service {

void write(const gate::Status& status, const Limits& limits, v1::GetStatusResponse* out) {
  out->set_version(status.version);
  out->set_backend(status.backend);
  out->set_store(status.registry_status.store);
  out->set_store_error(status.registry_status.store_error);
  out->set_ready(status.ready);
  out->set_uptime_seconds(status.uptime_seconds);
  out->set_environments(status.registry_status.environments);
  out->set_memory_bytes(status.memory_bytes);
  out->set_running_calls(status.load.running);
  out->set_queued_calls(status.load.queued);
  out->set_streams(status.load.streams);

  v1::Limits* most = out->mutable_limits();
  most->set_message_bytes(limits.message_bytes);
  most->set_vertices(limits.vertices);
  most->set_map_cells(limits.map_cells);
  most->set_observers(limits.observers);
  most->set_batch(limits.batch);
  most->set_environments(limits.environments);
  most->set_memory_bytes(limits.memory_bytes);
  most->set_running_calls(limits.running_calls);
  most->set_environment_calls(limits.environment_calls);
  most->set_environment_queued(limits.environment_queued);
  most->set_queued_calls(limits.queued_calls);
  most->set_streams(limits.streams);
  most->set_agents(limits.agents);
  most->set_checkpointed(limits.checkpointed);
}

}  // namespace skulk::service
