#include <fmt/core.h>

#include <stdexcept>
#include <string>

#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/session/connect.hpp"

namespace skulk::cli {
namespace {

std::string in_mebibytes(std::uint64_t bytes) {
  return fmt::format("{:.6g} MiB", static_cast<double>(bytes >> 10) / 1024);
}

void print_status(const v1::GetStatusResponse& status) {
  Table about({"VERSION", "READY", "BACK END", "STORE", ">UPTIME", "STORE ERROR?"});
  about.add({status.version(), status.ready() ? "yes" : "no", status.backend(),
             status.store().empty() ? "none" : status.store(),
             fmt::format("{:.0f} s", status.uptime_seconds()), status.store_error()});
  about.print();
  print_line("");

  const v1::Limits& limits = status.limits();
  using std::to_string;
  Table use({"RESOURCE", ">IN USE", ">LIMIT"});
  use.add({"environments", to_string(status.environments()), to_string(limits.environments())});
  use.add({"memory", fmt::format("{} MiB", status.memory_bytes() >> 20),
           limits.memory_bytes() == 0 ? "none" : in_mebibytes(limits.memory_bytes())});
  use.add({"running calls", to_string(status.running_calls()), to_string(limits.running_calls())});
  use.add({"queued calls", to_string(status.queued_calls()), to_string(limits.queued_calls())});
  use.add({"streams", to_string(status.streams()), to_string(limits.streams())});
  use.add({"request size", "", in_mebibytes(limits.message_bytes())});
  use.add({"batch size", "", to_string(limits.batch())});
  use.add({"vertices of a level", "", to_string(limits.vertices())});
  use.add({"map cells of a level", "", to_string(limits.map_cells())});
  use.add({"observers of a level", "", to_string(limits.observers())});
  use.add({"agents of a level", "", to_string(limits.agents())});
  use.print();
}

}  // namespace

void show_status(const Options& options) {
  const v1::GetStatusResponse status = connect(options).get_status();
  if (options.json) {
    print_json(status);
  } else {
    print_status(status);
  }
  if (!status.ready())
    throw std::runtime_error("the service at " + options.server + " is not ready");
}

}  // namespace skulk::cli
