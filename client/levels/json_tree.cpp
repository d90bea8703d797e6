#include "client/levels/json_tree.hpp"

#include <algorithm>
#include <string>

namespace skulk {
namespace {

std::string json_fault(const nlohmann::json::exception& error) {
  // Strip the library's prefix, which has its error number and its own location.
  std::string_view cause = error.what();
  const std::size_t dash = cause.find(" - ");
  cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
  // The "last read" part may not be valid text, so the message stops before it.
  return "not valid JSON: " + std::string(cause.substr(0, cause.find("; last read")));
}

}  // namespace

nlohmann::json parse_json_tree(std::string_view text) {
  try {
    return nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/true,
                                 /*ignore_comments=*/true);
  } catch (const nlohmann::json::parse_error& error) {
    refuse_json(text, error.byte, error);
  } catch (const nlohmann::json::out_of_range& error) {
    throw BadJson(json_fault(error));  // This error quotes the number, and has no location.
  }
}

void refuse_json(std::string_view text, std::size_t bytes_read,
                 const nlohmann::json::exception& error) {
  throw BadJson(1 + std::ranges::count(text.substr(0, bytes_read - 1), '\n'), json_fault(error));
}

}  // namespace skulk
