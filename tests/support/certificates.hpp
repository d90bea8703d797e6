#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/client/scratch.hpp"

namespace skulk::test {

inline std::string text_of_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// A new certificate authority, made by the openssl program. Its files go when it does.
class Authority {
 public:
  /// The paths of PEM files.
  struct Identity {
    std::string cert;
    std::string key;
  };

  Authority() : own_(make("authority", {})) {}

  /// The path of its own certificate.
  [[nodiscard]] const std::string& cert() const { return own_.cert; }

  /// Good for a client, and for a server on localhost or 127.0.0.1.
  [[nodiscard]] Identity issue(const std::string& name) const {
    return make(name, {"-CA", own_.cert, "-CAkey", own_.key, "-addext",
                       "subjectAltName=DNS:localhost,IP:127.0.0.1", "-addext",
                       "basicConstraints=CA:FALSE"});
  }

  /// Runs the program. Throws, with what it said, if it fails.
  void openssl(std::vector<std::string> words) const {
    words.insert(words.begin(), "openssl");
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
    const std::string log = folder_.path("log");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t id = 0;
    int status = posix_spawnp(&id, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (status == 0) waitpid(id, &status, 0);
    if (status != 0) throw std::runtime_error("openssl failed: " + text_of_file(log));
  }

 private:
  [[nodiscard]] Identity make(const std::string& name, std::vector<std::string> words) const {
    Identity made{folder_.path(name + ".crt"), folder_.path(name + ".key")};
    words.insert(words.begin(),
                 {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc",
                  "-days", "2", "-subj", "/CN=" + name, "-out", made.cert, "-keyout", made.key});
    openssl(words);
    return made;
  }

  Scratch folder_;
  Identity own_;
};

}  // namespace skulk::test
