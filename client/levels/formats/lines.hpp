#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "client/levels/text.hpp"

namespace skulk::levels {

/// Splits a line at spaces and tabs.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);

/// Throws BadInput. Lines count from 1.
[[noreturn]] void fail_at_line(std::size_t line, std::string_view cause);

/// Reads the non-blank lines of a text, with any line endings. Every failure is a BadInput that
/// names the last line read.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// The next line, trimmed. Empty at the end of the text.
  std::string_view next();

  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  /// How much white space the line starts with.
  [[nodiscard]] std::size_t indent() const { return indent_; }

  /// Parses a number within the service's limit of ±1e12. `name` is for the error message.
  [[nodiscard]] double number(std::string_view word, std::string_view name) const;
  [[nodiscard]] int whole_number(std::string_view word, std::string_view name, int least,
                                 int most) const;

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view rest_;
  std::size_t line_number_ = 0;
  std::size_t indent_ = 0;
};

}  // namespace skulk::levels
