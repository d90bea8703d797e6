#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "skulk/v1/observer.pb.h"

namespace skulk::cli {

/// Writes a line to standard output at once. Throws std::system_error if it cannot.
void print_line(std::string_view line);

void print_json(const google::protobuf::Message& message);

/// Text in columns under headings.
class Table {
 public:
  /// A heading that starts with '>' aligns its column to the right.
  explicit Table(std::vector<std::string> headings);

  /// A cell with a control character is shown quoted and escaped.
  void add(std::vector<std::string> row);

  void print() const;

 private:
  std::vector<bool> to_the_right_;
  std::vector<std::vector<std::string>> rows_;
};

/// As the flags take it: "3,4.5".
[[nodiscard]] std::string to_text(const v1::Point& point);

/// "1 obstacle", "2 obstacles".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

void warn_of(const google::protobuf::RepeatedPtrField<v1::MovedEye>& moved_eyes);

}  // namespace skulk::cli
