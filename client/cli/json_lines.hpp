#pragma once

#include <google/protobuf/message.h>

#include <cstddef>
#include <deque>
#include <fstream>
#include <istream>
#include <string>

namespace skulk::cli {

/// Reads a file that holds one message; "-" is standard input. Throws BadInput.
void read_message(const std::string& file, google::protobuf::Message& message);

/// Reads one message a line, each as soon as it has arrived.
class JsonLines {
 public:
  /// "-" is standard input. Throws BadInput if the file cannot be opened.
  explicit JsonLines(const std::string& file);

  /// Waits for the next line that is neither blank nor a // comment; false at the end.
  bool next();
  /// Whether next() has a whole line to return, and so will not wait.
  [[nodiscard]] bool has_next() const { return !arrived_.empty(); }

  /// Throws BadInput with the file, the line and the cause.
  void parse(google::protobuf::Message& message) const;

  /// For example "queries.jsonl: line 3".
  [[nodiscard]] std::string place() const;

 private:
  struct Line {
    std::string text;
    std::size_t number = 0;
  };

  /// Waits for any input, and takes what has arrived. False at the end.
  bool read_some();
  void end_line();

  std::string name_;
  std::ifstream file_;
  std::istream& in_;
  Line line_;
  std::deque<Line> arrived_;
  Line partial_{.number = 1};  ///< What has arrived after the last whole line.
};

}  // namespace skulk::cli
