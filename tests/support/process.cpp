#include "tests/support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace skulk::test {
namespace {

struct Pipe {
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  }
  std::array<int, 2> ends{};  ///< To read from, and to write to.
};

void shut(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

std::string line_from(int descriptor) {
  std::string line;
  for (char byte = 0; byte != '\n' && read(descriptor, &byte, 1) == 1;) line += byte;
  return line;
}

void read_some(int& descriptor, std::string& text) {
  std::array<char, 1 << 16> block{};
  const ssize_t size = read(descriptor, block.data(), block.size());
  if (size <= 0) return shut(descriptor);
  text.append(block.data(), size);
}

/// Its own settings go in variables, which flags and later variables override.
Words daemon_command(const std::string& backend, const std::string& data_dir, const Words& flags,
                     const Words& variables) {
  Words words{"SKULKD_LISTEN=127.0.0.1:0", "SKULKD_BACKEND=" + backend,
              "SKULKD_DATA_DIR=" + data_dir};
  words.insert(words.end(), variables.begin(), variables.end());
  words.emplace_back(SKULKD);
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

/// In a log of text or JSON. Empty if `lead` is not there.
std::string word_after(std::string_view lead, const std::string& log) {
  if (log.find(lead) == std::string::npos) return "";
  const std::size_t first = log.find(lead) + lead.size();
  return log.substr(first, log.find_first_of(" \"\n", first) - first);
}

}  // namespace

Process::Process(const Words& command) {
  std::signal(SIGPIPE, SIG_IGN);
  Words words{"env", "--default-signal"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string name(*variable, std::strcspn(*variable, "="));
    if (name.starts_with("SKULK_") || name.starts_with("SKULKD_")) {
      words.push_back("--unset=" + name);
    }
  }
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  const Pipe in;
  const Pipe out;
  const Pipe err;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.ends[1], STDERR_FILENO);
  const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + command[0]);
  for (const int childs_end : {in.ends[0], out.ends[1], err.ends[1]}) close(childs_end);
  in_ = in.ends[1];
  out_ = out.ends[0];
  err_ = err.ends[0];
}

Process::~Process() {
  if (id_ != 0) {
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  shut(in_);
  shut(out_);
  shut(err_);
}

void Process::write(std::string_view text) const {
  for (ssize_t size = 0; !text.empty(); text.remove_prefix(size)) {
    size = ::write(in_, text.data(), text.size());
    if (size < 0) return;
  }
}

void Process::signal(int number) const {
  if (id_ == 0) return;
  kill(id_, number);
  // Its other threads run on until one of them has taken the signal.
  siginfo_t stopped{};
  if (number == SIGSTOP) waitid(P_PID, id_, &stopped, WSTOPPED | WEXITED | WNOWAIT);
}

std::string Process::read_line() const { return line_from(out_); }

std::string Process::read_error_line() const { return line_from(err_); }

void Process::stop_reading() { shut(out_); }

Outcome Process::wait() {
  Outcome outcome;
  while (out_ >= 0 || err_ >= 0) {
    std::array<pollfd, 2> pipes{{{out_, POLLIN, 0}, {err_, POLLIN, 0}}};
    poll(pipes.data(), pipes.size(), -1);
    if (pipes[0].revents != 0) read_some(out_, outcome.out);
    if (pipes[1].revents != 0) read_some(err_, outcome.err);
  }
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return outcome;
}

Outcome Process::finish() {
  shut(in_);
  return wait();
}

Outcome skulk(Words arguments, std::string_view input) {
  arguments.insert(arguments.begin(), SKULK);
  Process process(arguments);
  process.write(input);
  return process.finish();
}

Daemon::Daemon(const std::string& backend, const Words& flags, const Words& variables)
    : process_(daemon_command(backend, data_.path(), flags, variables)) {
  while (address_.empty()) {
    const std::string line = process_.read_error_line();
    if (line.empty()) throw std::runtime_error("skulkd did not start: " + first_log_);
    first_log_ += line;
    address_ = word_after("listening on ", line);
  }
  http_address_ = word_after("monitoring on ", first_log_);
}

Outcome Daemon::skulk(Words arguments, std::string_view input) const {
  arguments.insert(arguments.end(), {"--server", address_});
  return test::skulk(std::move(arguments), input);
}

}  // namespace skulk::test
