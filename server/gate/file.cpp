#include "server/gate/file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "server/engine/core/error.hpp"

namespace skulk::gate {

std::string read_secrets(std::string_view field, const std::filesystem::path& path) {
  constexpr std::size_t kMostBytes = 4 << 20;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const auto fault = [&](std::string_view cause) {
    return InvalidInput(fmt::format("{}: cannot read {:?}: {}", field, path.string(), cause));
  };

  std::string text(kMostBytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), kMostBytes);
  if (!file.is_open() || file.bad()) throw fault(std::generic_category().message(errno));
  if (!file.eof()) throw fault("it has 4 MiB or more");
  text.resize(file.gcount());
  if (text.find('\0') != std::string::npos) throw fault("it is binary or UTF-16, not UTF-8 text");
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

}  // namespace skulk::gate
