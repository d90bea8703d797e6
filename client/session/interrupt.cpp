#include "client/session/interrupt.hpp"

#include <unistd.h>

#include <csignal>
#include <thread>

namespace skulk {
namespace {

const std::stop_source& source() {
  static const std::stop_source source;
  return source;
}

}  // namespace

void watch_for_interrupts() {
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, stop = source()]() mutable {
    int caught = 0;
    sigwait(&signals, &caught);
    std::signal(caught, SIG_DFL);
    // From here on, a second signal ends the process at once.
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    stop.request_stop();
    std::raise(caught);
  }).detach();
}

std::stop_token interruption() { return source().get_token(); }

void yield_to_interrupt() {
  while (source().stop_requested()) pause();
}

}  // namespace skulk
