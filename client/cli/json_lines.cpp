#include "client/cli/json_lines.hpp"

#include <fmt/core.h>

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
      in_(file == "-" ? std::cin : file_) {}

bool JsonLines::next() {
  while (std::getline(in_, line_)) {
    ++number_;
    const std::string_view text = trimmed(line_);
    if (!text.empty() && !text.starts_with("//")) return true;
  }
  if (in_.bad()) throw BadInput(name_, "cannot be read");
  return false;
}

void JsonLines::parse(google::protobuf::Message& message) const {
  try {
    parse_json(line_, message);
  } catch (const BadJson& error) {
    throw BadInput(fmt::format("{}: {}", place(), error.cause()));
  }
}

std::string JsonLines::place() const { return fmt::format("{}: line {}", name_, number_); }

}  // namespace skulk::cli
