#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <exception>

#include "client/cli/arguments.hpp"
#include "client/cli/blame.hpp"
#include "client/cli/interrupt.hpp"
#include "client/levels/bad_input.hpp"
#include "client/sdk/error.hpp"

namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

int report(const skulk::sdk::Error& error, const skulk::cli::Options& options) {
  if (skulk::cli::is_bad_request(error) || error.code() == grpc::NOT_FOUND ||
      error.code() == grpc::ALREADY_EXISTS) {
    spdlog::error("{}{}", options.input.empty() ? "" : options.input + ": ", error.what());
    return kBadInput;
  }
  switch (error.code()) {
    case grpc::UNAVAILABLE:
      spdlog::error("the service at {} is unavailable: {}", options.server, error.what());
      return kFailed;
    case grpc::DEADLINE_EXCEEDED:
      spdlog::error("no answer within the --timeout of {} s", options.timeout);
      return kFailed;
    case grpc::UNAUTHENTICATED:
      spdlog::error("{} (see --token-file and SKULK_TOKEN)", error.what());
      return kFailed;
    default:
      spdlog::error("{}", error.what());
      return kFailed;
  }
}

}  // namespace

int main(int argc, char** argv) {
  skulk::cli::Options options;
  try {
    skulk::cli::watch_for_interrupts();
    spdlog::set_default_logger(spdlog::stderr_color_mt("skulk"));
    spdlog::set_pattern("%n: %^%l%$: %v");
    if (const auto command = skulk::cli::parse_arguments(argc, argv, options)) command(options);
    skulk::cli::yield_to_interrupt();
    return 0;
  } catch (const skulk::sdk::Error& error) {
    skulk::cli::yield_to_interrupt();  // Its tidying up makes calls fail.
    return report(error, options);
  } catch (const skulk::BadInput& error) {
    spdlog::error("{}", error.what());
    return kBadInput;
  } catch (const std::exception& error) {
    spdlog::error("{}", error.what());
    return kFailed;
  }
}
