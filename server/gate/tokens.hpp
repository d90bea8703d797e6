#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/core/error.hpp"

namespace skulk {

enum class Access {
  kRead,
  kWrite,  ///< Includes reading.
};

}  // namespace skulk

namespace skulk::gate {

/// What the bearer of a token may do. The default allows nothing.
struct Rights {
  struct Grant {
    std::string prefix;  ///< Covers the environments whose ids start with this. Empty: all.
    Access access = Access::kRead;
  };

  [[nodiscard]] bool allow(std::string_view environment_id, Access access) const;

  std::vector<Grant> grants;
};

/// How much of a server the environments whose ids start with a token's prefix may take together.
struct Share {
  std::string prefix;
  std::optional<std::size_t> environments;
  std::optional<std::size_t> memory_bytes;
};

/// The tokens of a file whose lines are `TOKEN read|write PREFIX [LIMIT=N]...`. Only their digests
/// are kept, and no error message quotes the file or a header. Thread-safe.
class Tokens {
 public:
  /// With no file, every caller may do everything. Throws as `reload` does, and for a file
  /// with no token.
  explicit Tokens(std::filesystem::path file);

  /// Reads the file again. Throws InvalidInput naming the file and line, and then keeps the old
  /// tokens. A file with no token revokes them all.
  void reload();

  /// `authorization` is the header's value, or empty if there is none. Compares in constant time.
  /// Throws Unauthenticated.
  [[nodiscard]] Rights rights_of(std::string_view authorization) const;
  /// The shares that an environment counts towards.
  [[nodiscard]] std::vector<Share> shares_of(std::string_view environment_id) const;

 private:
  struct Entry {
    std::array<unsigned char, 32> digest;  ///< SHA-256.
    Rights::Grant grant;
    Share share;
  };

  static Entry entry_of(const std::vector<std::string>& words);
  [[nodiscard]] std::shared_ptr<const std::vector<Entry>> entries() const;

  std::filesystem::path file_;
  mutable std::mutex mutex_;
  std::shared_ptr<const std::vector<Entry>> entries_;
};

}  // namespace skulk::gate
