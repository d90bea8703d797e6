#include <spdlog/spdlog.h>

#include <cstdio>

#include "server/daemon/daemon.hpp"
#include "server/engine/core/error.hpp"
#include "server/gate/memory.hpp"

namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

}  // namespace

int main(int argc, char** argv) {
  skulk::gate::separate_heaps();
  bool logs_json = false;
  try {
    const std::optional<skulk::Flags> flags = skulk::read_flags(argc, argv);
    if (!flags) return 0;
    skulk::gate::start_logging(flags->log_format, flags->log_level);
    logs_json = flags->log_format == skulk::gate::LogFormat::kJson;
    skulk::serve_until_stopped(*flags);
    return 0;
  } catch (const std::exception& error) {
    const std::string message = skulk::without_store_url(error.what());
    if (logs_json) {
      spdlog::set_level(spdlog::level::err);
      spdlog::error("{}", message);
    } else {
      std::fprintf(stderr, "skulkd: %s\n", message.c_str());
    }
    return dynamic_cast<const skulk::InvalidInput*>(&error) != nullptr ? kBadUsage : kFailure;
  }
}
