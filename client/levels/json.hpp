#pragma once

#include <google/protobuf/message.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "client/levels/bad_input.hpp"

namespace skulk {

/// JSON that does not parse as the expected message.
class BadJson : public BadInput {
 public:
  explicit BadJson(const std::string& cause) : BadInput(cause) {}
  BadJson(std::size_t line, const std::string& cause)
      : BadInput("line " + std::to_string(line) + ": " + cause),
        cause_at_(std::string_view(what()).find(": ") + 2) {}

  /// The message without the line number, for a caller that parses one line of a file.
  [[nodiscard]] const char* cause() const { return what() + cause_at_; }

 private:
  std::size_t cause_at_ = 0;
};

/// Reads proto3 JSON, which may hold comments and a byte-order mark. Enum names may be in any
/// letter case. Throws BadJson with the line for bad syntax, and with the field's path for a field
/// that is unknown, given twice, of the wrong type, or the second of a oneof.
void parse_json(std::string_view text, google::protobuf::Message& message);

/// One line of proto3 JSON with the proto's field names. Zeros and empty lists are written too, so
/// that a reader needs no defaults; only unset messages and unset optional fields are left out.
[[nodiscard]] std::string to_json(const google::protobuf::Message& message);

/// UTF-8 text as a JSON string, with its quotes.
[[nodiscard]] std::string in_quotes(const std::string& text);

/// Like to_json(), but readable: a line for each field, and for each item of a list.
[[nodiscard]] std::string to_indented_json(const google::protobuf::Message& message);

}  // namespace skulk
