#include "client/session/failure.hpp"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <exception>

#include "client/levels/bad_input.hpp"
#include "client/levels/text.hpp"
#include "client/session/interrupt.hpp"

namespace skulk {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

int report(const sdk::Error& error, const SessionOptions& options) {
  if (is_bad_request(error) || error.code() == grpc::NOT_FOUND ||
      error.code() == grpc::ALREADY_EXISTS) {
    spdlog::error("{}{}", options.input.empty() ? "" : options.input + ": ",
                  printable(error.what()));
    return kBadInput;
  }
  switch (error.code()) {
    case grpc::UNAVAILABLE:
      spdlog::error("the service at {} is unavailable: {}", options.server,
                    printable(error.what()));
      return kFailed;
    case grpc::DEADLINE_EXCEEDED:
      spdlog::error("no answer within the --timeout of {} s", options.timeout);
      return kFailed;
    case grpc::UNAUTHENTICATED:
      spdlog::error("{} (see --token-file and SKULK_TOKEN)", printable(error.what()));
      return kFailed;
    default:
      spdlog::error("{}", printable(error.what()));
      return kFailed;
  }
}

}  // namespace

bool is_bad_request(const sdk::Error& error) {
  return error.code() == grpc::INVALID_ARGUMENT ||
         (error.code() == grpc::RESOURCE_EXHAUSTED && !error.overloaded());
}

int run_program(const char* name, const SessionOptions& options,
                const std::function<void()>& work) {
  try {
    watch_for_interrupts();
    spdlog::set_default_logger(spdlog::stderr_color_mt(name));
    spdlog::set_pattern("%n: %^%l%$: %v");
    work();
    yield_to_interrupt();
    return 0;
  } catch (const sdk::Error& error) {
    yield_to_interrupt();  // The cleanup after an interrupt makes calls fail.
    return report(error, options);
  } catch (const BadInput& error) {
    spdlog::error("{}", printable(error.what()));
    return kBadInput;
  } catch (const std::exception& error) {
    spdlog::error("{}", printable(error.what()));
    return kFailed;
  }
}

}  // namespace skulk
