#pragma once

#include <spdlog/common.h>

#include <memory>

namespace skulk::gate {

enum class LogFormat {
  kText,  ///< [TIME] [LEVEL] MESSAGE
  kJson,  ///< {"time": ..., "level": ..., "message": ...}
};

/// Writes a message as one line of UTF-8 without control characters, whatever bytes it holds.
/// Times are UTC.
[[nodiscard]] std::unique_ptr<spdlog::formatter> log_formatter(LogFormat format);

/// Sends spdlog's default logger to standard error, and routes the errors of gRPC and Protobuf to
/// that logger. Call before any other thread starts.
void start_logging(LogFormat format, spdlog::level::level_enum least);

}  // namespace skulk::gate
