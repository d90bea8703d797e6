#include "client/cli/output.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <iostream>
#include <locale>
#include <system_error>
#include <utility>

#include "client/levels/json.hpp"
#include "client/levels/text.hpp"

namespace skulk::cli {
namespace {

/// Of UTF-8 text.
std::size_t characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

bool is_control(char byte) { return std::iscntrl(byte, std::locale::classic()); }

}  // namespace

void print_line(std::string_view line) {
  if (!(std::cout << line << '\n' << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_json(const google::protobuf::Message& message) { print_line(to_json(message)); }

void check_outputs(const Options& options) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  std::vector<fs::path> written;
  for (const std::string& output : {options.out, options.image, options.crowd.trace}) {
    if (output.empty() || fs::is_other(output, ignored)) continue;
    for (const std::string& input : {options.input, options.level.scen}) {
      if (fs::equivalent(input, output, ignored)) {
        throw BadInput(output, "the output would overwrite the input itself");
      }
    }
    const fs::path whole = fs::weakly_canonical(fs::absolute(output));
    if (std::ranges::count(written, whole) > 0) throw BadInput(output, "is named for two outputs");
    written.push_back(whole);
  }
}

Table::Table(std::vector<std::string> headings) {
  for (std::string& heading : headings) {
    columns_.push_back({heading.starts_with('>'), !heading.ends_with('?')});
    std::erase_if(heading, [](char mark) { return mark == '>' || mark == '?'; });
  }
  rows_.push_back(std::move(headings));
}

void Table::add(std::vector<std::string> row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (std::ranges::any_of(row[i], is_control)) row[i] = fmt::format("{:?}", row[i]);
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

std::string to_text(const v1::Point& point) {
  return fmt::format("{:.10g},{:.10g}", point.x(), point.y());
}

std::string to_text(const v1::PointVisibility& visibility) {
  std::vector<std::string> watchers;
  for (const v1::Watcher& watcher : visibility.watchers()) {
    watchers.push_back(fmt::format("{} ({:.3g})", watcher.observer_id(), watcher.visibility()));
  }
  return watchers.empty() ? "no one" : fmt::to_string(fmt::join(watchers, ", "));
}

std::string in_words(std::string_view value, std::string_view prefix) {
  if (value.starts_with(prefix)) value.remove_prefix(prefix.size());
  std::string words = lower_case(value);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace skulk::cli
