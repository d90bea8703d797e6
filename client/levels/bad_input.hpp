#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "server/engine/core/error.hpp"

namespace skulk {

/// A file or text that cannot be read. The message gives the location and then the cause, as in
/// "heist.json: line 4: ...".
class BadInput : public std::runtime_error {
 public:
  explicit BadInput(const std::string& message) : std::runtime_error(without_nul(message)) {}

  BadInput(const std::filesystem::path& file, const std::string& cause)
      : BadInput(file.string() + ": " + cause) {}
};

/// Calls `read`, and prefixes the file's name to any BadInput that does not start with it.
template <class Read>
auto in_file(const std::filesystem::path& file, const Read& read) {
  try {
    return read();
  } catch (const BadInput& error) {
    if (std::string_view(error.what()).starts_with(file.string() + ": ")) throw;
    throw BadInput(file, error.what());
  }
}

}  // namespace skulk
