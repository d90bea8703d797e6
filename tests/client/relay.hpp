#pragma once

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <thread>

namespace skulk::test {

/// Carries one connection at a time to a test's server on loopback, and fails on command as a
/// network does.
class Relay {
 public:
  explicit Relay(const std::string& server)
      : server_port_(std::stoi(server.substr(server.rfind(':') + 1))) {
    sockaddr_in address = loopback(0);
    auto* any = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(listener_, any, size) != 0 || getsockname(listener_, any, &size) != 0 ||
        listen(listener_, SOMAXCONN) != 0) {
      throw std::runtime_error("cannot take a loopback port");
    }
    port_ = ntohs(address.sin_port);
    thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
  }
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() {
    thread_ = {};
    close(listener_);
  }

  [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port_); }

  /// Requests still arrive, but all that the server says is lost, until cut().
  void lose_replies() { losing_ = true; }

  /// Ends the connection. The next one works.
  void cut() { cutting_ = true; }

 private:
  static constexpr int kPollMilliseconds = 5;

  static int open_socket() { return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0); }

  static sockaddr_in loopback(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  }

  /// False once either end has closed.
  static bool pass(int from, int to, const std::atomic<bool>& lose) {
    std::array<char, 1 << 16> bytes{};
    const ssize_t size = read(from, bytes.data(), bytes.size());
    return size > 0 && (lose || send(to, bytes.data(), size, MSG_NOSIGNAL) == size);
  }

  void serve(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (cutting_.exchange(false)) losing_ = false;
      pollfd waiting{.fd = listener_, .events = POLLIN};
      if (poll(&waiting, 1, kPollMilliseconds) <= 0) continue;
      const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
      const int server = open_socket();
      const sockaddr_in address = loopback(server_port_);
      if (connect(server, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
        carry(client, server, stop);
      }
      close(client);
      close(server);
    }
  }

  void carry(int client, int server, const std::stop_token& stop) const {
    while (!stop.stop_requested() && !cutting_) {
      std::array<pollfd, 2> ends{
          {{.fd = client, .events = POLLIN}, {.fd = server, .events = POLLIN}}};
      poll(ends.data(), ends.size(), kPollMilliseconds);
      if (ends[0].revents != 0 && !pass(client, server, false)) return;
      if (ends[1].revents != 0 && !pass(server, client, losing_)) return;
    }
  }

  int server_port_;
  int listener_ = open_socket();
  int port_ = 0;
  std::atomic<bool> losing_ = false;
  std::atomic<bool> cutting_ = false;
  std::jthread thread_;
};

}  // namespace skulk::test
