#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "client/levels/text.hpp"
#include "skulk/v1/geometry.pb.h"

/// The kinds of flag that CLI11 lacks.
namespace skulk {

/// Returns false after printing the help or the version. Throws BadInput.
inline bool parse_flags(CLI::App& app, int argc, const char* const* argv) {
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& success) {
    app.exit(success);
    return false;
  } catch (const CLI::ParseError& error) {
    throw BadInput(fmt::format("{} (see --help)", error.what()));
  }
}

inline bool parse_number(std::string_view text, double& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
}

inline v1::Point parse_point(const std::string& flag, std::string_view text) {
  const std::size_t comma = text.find(',');
  double x = 0;
  double y = 0;
  if (comma == std::string_view::npos || !parse_number(trimmed(text.substr(0, comma)), x) ||
      !parse_number(trimmed(text.substr(comma + 1)), y)) {
    throw CLI::ValidationError(flag, fmt::format("needs two numbers as X,Y, has {:?}", text));
  }
  v1::Point point;
  point.set_x(x);
  point.set_y(y);
  return point;
}

/// CLI::Range lets "nan" through.
inline CLI::Validator between(double least, double most) {
  const auto fault = [=](const std::string& text) -> std::string {
    double number = 0;
    if (parse_number(text, number) && number >= least && number <= most) return "";
    return fmt::format("must be a number from {:g} to {:g}, is {:?}", least, most, text);
  };
  return {fault, ""};
}

inline CLI::Validator not_empty() {
  return {[](const std::string& text) { return text.empty() ? "must not be empty" : ""; }, ""};
}

/// Binds flags to the fields of a message. The message exists once any of the flags is given.
template <class Message>
class MessageFlags {
 public:
  MessageFlags(CLI::App& app, std::optional<Message>& message) : app_(app), message_(message) {}

  template <class Value, class Set>
  CLI::Option* add(const std::string& flag, const std::string& help, Set set) {
    const auto take = [&message = message_, set = std::move(set)](const Value& value) {
      std::invoke(set, message ? *message : message.emplace(), value);
    };
    return app_.add_option_function<Value>(flag, take, help);
  }

  CLI::Option* flag(const std::string& flag, const std::string& help, void (Message::*set)(bool)) {
    const auto take = [&message = message_, set] {
      std::invoke(set, message ? *message : message.emplace(), true);
    };
    return app_.add_flag_callback(flag, take, help);
  }

  CLI::Option* number(const std::string& flag, const std::string& help,
                      void (Message::*set)(double)) {
    return add<double>(flag, help, set);
  }

  CLI::Option* point(const std::string& flag, const std::string& help,
                     v1::Point* (Message::*field)()) {
    const auto set = [flag, field](Message& message, const std::string& text) {
      *(message.*field)() = parse_point(flag, text);
    };
    return add<std::string>(flag, help, set)->type_name("X,Y");
  }

  /// A flag that may be repeated; `add_one(message, text)` is called for each.
  template <class Add>
  CLI::Option* each(const std::string& flag, const std::string& help, Add add_one) {
    const auto set = [add_one](Message& message, const std::vector<std::string>& texts) {
      for (const std::string& text : texts) add_one(message, text);
    };
    return add<std::vector<std::string>>(flag, help + "; may be repeated", set)
        ->allow_extra_args(false);
  }

 private:
  CLI::App& app_;
  std::optional<Message>& message_;
};

/// Takes the name of one of `values`, in any letter case.
template <class Enum>
CLI::Option* one_of(CLI::Option* option, const std::map<std::string, Enum>& values) {
  return option->transform(CLI::Transformer(values, CLI::ignore_case).description(""))
      ->transform(CLI::IsMember(values, CLI::ignore_case))
      ->type_name("NAME");
}

}  // namespace skulk
