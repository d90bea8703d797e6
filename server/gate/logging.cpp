#include "server/gate/logging.hpp"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>
#include <string>

namespace skulk::gate {
namespace {

/// A pattern's flag for the message, escaped as the inside of a JSON string.
class EscapedMessage final : public spdlog::custom_flag_formatter {
 public:
  explicit EscapedMessage(LogFormat format) : format_(format) {}

  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    const std::string quoted =
        nlohmann::json(std::string(message.payload.begin(), message.payload.end()))
            .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
      // The text format need not escape these two, and ids in messages are quoted already.
      const bool needless = quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\');
      if (needless && format_ == LogFormat::kText) ++i;
      out.push_back(quoted[i]);
    }
  }

  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<EscapedMessage>(format_);
  }

 private:
  LogFormat format_;
};

/// gRPC's errors are mostly a peer's fault, such as a failed handshake. Lower levels are dropped,
/// since with GRPC_TRACE they quote headers, including tokens.
void log_for_grpc(gpr_log_func_args* line) {
  if (line->severity == GPR_LOG_SEVERITY_ERROR) spdlog::warn("grpc: {}", line->message);
}

void log_for_protobuf(google::protobuf::LogLevel /*level*/, const char* /*file*/, int /*line*/,
                      const std::string& message) {
  spdlog::warn("protobuf: {}", message);
}

}  // namespace

std::unique_ptr<spdlog::formatter> log_formatter(LogFormat format) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<EscapedMessage>('*', format);
  formatter->set_pattern(format == LogFormat::kJson
                             ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":"%*"})"
                             : "[%Y-%m-%dT%T.%eZ] [%l] %*");
  return formatter;
}

void start_logging(LogFormat format, spdlog::level::level_enum least) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("skulkd"));
  spdlog::set_formatter(log_formatter(format));
  spdlog::set_level(least);
  gpr_set_log_function(log_for_grpc);
  google::protobuf::SetLogHandler(log_for_protobuf);
}

}  // namespace skulk::gate
