#include "client/cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "client/cli/output.hpp"
#include "client/levels/text.hpp"

namespace skulk::cli {
namespace {

/// The number of code points in UTF-8 text.
std::size_t characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Table::Table(std::vector<std::string> headings) {
  for (std::string& heading : headings) {
    columns_.push_back({heading.starts_with('>'), !heading.ends_with('?')});
    std::erase_if(heading, [](char mark) { return mark == '>' || mark == '?'; });
  }
  rows_.push_back(std::move(headings));
}

void Table::add(std::vector<std::string> row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (printable(row[i]) != row[i]) row[i] = fmt::format("{:?}", row[i]);
    if (!row[i].empty()) columns_[i].shown = true;
  }
  rows_.push_back(std::move(row));
}

void Table::print() const {
  std::vector<std::size_t> widths(columns_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], characters(row[i]));
  }
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!columns_[i].shown) continue;
      const std::string padding(widths[i] - characters(row[i]), ' ');
      line += (columns_[i].to_the_right ? padding + row[i] : row[i] + padding) + "  ";
    }
    print_line(line.erase(line.find_last_not_of(' ') + 1));
  }
}

}  // namespace skulk::cli
