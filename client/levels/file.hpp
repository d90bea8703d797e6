#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

namespace skulk {

inline constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;

/// Throws BadInput if the file cannot be opened, or is a directory.
[[nodiscard]] std::ifstream open_file(const std::filesystem::path& file);

/// The bytes of a file or a pipe. Throws BadInput as open_file does, and past `most_bytes`.
[[nodiscard]] std::string read_file(const std::filesystem::path& file,
                                    std::size_t most_bytes = kMaxFileBytes);

/// Writes a file atomically: commit() replaces the file in one step, so it is never half written. A
/// pipe or a device is written in place. Failures throw std::system_error.
class FileDraft {
 public:
  explicit FileDraft(std::filesystem::path file);
  ~FileDraft() { discard(); }

  void write(std::string_view bytes);
  void commit();

  /// Deletes whatever has not been committed. Thread-safe.
  void discard() const;

 private:
  [[noreturn]] void fail(std::error_code error) const;

  std::filesystem::path name_;
  std::filesystem::path target_, draft_;  ///< Both empty if the file is written in place.
  std::ofstream out_;
};

/// Replaces a file as a FileDraft does.
void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace skulk
