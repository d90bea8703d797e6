#pragma once

#include <string>
#include <vector>

namespace skulk::cli {

/// Text in columns under headings.
class Table {
 public:
  /// A heading that starts with '>' aligns its column to the right. A heading that ends with '?'
  /// hides its column if that is empty.
  explicit Table(std::vector<std::string> headings);

  /// A cell with a control or direction character is shown quoted and escaped.
  void add(std::vector<std::string> row);

  void print() const;

 private:
  struct Column {
    bool to_the_right = false;
    bool shown = true;
  };

  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace skulk::cli
