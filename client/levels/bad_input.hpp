#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace skulk {

/// A file or text that cannot be read. The message goes from the place to the cause, as in
/// "heist.json: line 4: ...".
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  BadInput(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}
};

}  // namespace skulk
