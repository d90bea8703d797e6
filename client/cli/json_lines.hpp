#pragma once

#include <google/protobuf/message.h>

#include <cstddef>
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

  /// Throws BadInput with the file, the line and the cause.
  void parse(google::protobuf::Message& message) const;

  /// For example "queries.jsonl: line 3".
  [[nodiscard]] std::string place() const;

 private:
  std::string name_;
  std::ifstream file_;
  std::istream& in_;
  std::string line_;
  std::size_t number_ = 0;
};

}  // namespace skulk::cli
