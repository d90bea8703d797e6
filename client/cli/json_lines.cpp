#include "client/cli/json_lines.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <string_view>
#include <utility>

#include "client/levels/bad_input.hpp"
#include "client/levels/file.hpp"
#include "client/levels/json.hpp"
#include "client/levels/text.hpp"

namespace skulk::cli {

void read_message(const std::string& file, google::protobuf::Message& message) {
  const bool piped = file == "-";
  std::string bytes =
      piped ? std::string(std::istreambuf_iterator<char>(std::cin), {}) : read_file(file);
  in_file(piped ? "standard input" : file, [&] { parse_json(as_utf8(std::move(bytes)), message); });
}

JsonLines::JsonLines(const std::string& file)
    : name_(file == "-" ? "standard input" : file),
      file_(file == "-" ? std::ifstream() : open_file(file)),
      in_(file == "-" ? std::cin : file_) {
  std::ios::sync_with_stdio(false);  // Otherwise std::cin cannot tell what has arrived.
}

bool JsonLines::next() {
  while (arrived_.empty() && read_some()) {
  }
  if (arrived_.empty()) return false;
  line_ = std::move(arrived_.front());
  arrived_.pop_front();
  return true;
}

bool JsonLines::read_some() {
  if (in_.peek() == std::istream::traits_type::eof()) {
    if (in_.bad()) throw BadInput(name_, "cannot be read");
    end_line();
    return false;
  }
  std::array<char, BUFSIZ> bytes{};
  const auto count = static_cast<std::size_t>(in_.readsome(bytes.data(), bytes.size()));
  for (const char byte : std::string_view(bytes.data(), count)) {
    if (byte == '\n') {
      end_line();
    } else {
      partial_.text += byte;
    }
  }
  return true;
}

void JsonLines::end_line() {
  Line line = std::exchange(partial_, {.number = partial_.number + 1});
  const std::string_view text = trimmed(line.text);
  if (!text.empty() && !text.starts_with("//")) arrived_.push_back(std::move(line));
}

void JsonLines::parse(google::protobuf::Message& message) const {
  try {
    parse_json(line_.text, message);
  } catch (const BadJson& error) {
    throw BadInput(fmt::format("{}: {}", place(), error.cause()));
  }
}

std::string JsonLines::place() const { return fmt::format("{}: line {}", name_, line_.number); }

}  // namespace skulk::cli
