#include "server/gate/tokens.hpp"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <spdlog/spdlog.h>

#include <CLI/Error.hpp>
#include <CLI/Validators.hpp>
#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>
#include <utility>

#include "server/gate/file.hpp"

namespace skulk::gate {
namespace {

constexpr std::size_t kLeastTokenBytes = 16;

std::array<unsigned char, SHA256_DIGEST_LENGTH> digest_of(std::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (!SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data())) {
    throw Error("OpenSSL cannot work out SHA-256");
  }
  return digest;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = std::tolower(static_cast<unsigned char>(letter));
  return lower;
}

/// Whether `word` has only letters, digits and `marks`.
bool is_made_of(std::string_view word, std::string_view marks) {
  return std::ranges::all_of(word, [&](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) || marks.find(byte) != marks.npos;
  });
}

/// The words of each line, up to a comment. A line ends with LF, CRLF or CR.
std::vector<std::vector<std::string>> words_by_line(std::string_view text) {
  std::vector<std::vector<std::string>> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    std::istringstream in{std::string(line)};
    lines.emplace_back();
    for (std::string word; in >> word && word[0] != '#';) lines.back().push_back(word);
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

/// Reads a word such as max-memory=512MB.
void read_limit(const std::string& word, Share& share) {
  const std::size_t sign = word.find('=');
  const std::string name = lower_case(word.substr(0, sign));
  const bool is_memory = name == "max-memory";
  if (sign == word.npos || (!is_memory && name != "max-environments")) {
    throw InvalidInput(
        "only max-environments=N and max-memory=SIZE may follow the three words TOKEN read|write "
        "PREFIX");
  }
  std::optional<std::size_t>& limit = is_memory ? share.memory_bytes : share.environments;
  if (limit) throw InvalidInput(fmt::format("has {} twice", name));
  std::string text = word.substr(sign + 1);
  try {
    if (is_memory && !text.starts_with('-')) std::ignore = CLI::AsSizeValue(false)(text);
  } catch (const CLI::ValidationError&) {
    text.clear();  // CLI11's message would quote the file.
  }
  const char* const end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), end, limit.emplace());
  if (read.ec != std::errc() || read.ptr != end || *limit == 0) {
    throw InvalidInput(fmt::format("{} must be a whole number above 0{}", name,
                                   is_memory ? ", with or without a unit, as in 512MB" : ""));
  }
}

std::string_view bearer_token(std::string_view authorization) {
  constexpr std::string_view kScheme = "bearer ";
  const std::size_t first = authorization.find_first_not_of(' ', kScheme.size());
  if (first == std::string_view::npos ||
      lower_case(authorization.substr(0, kScheme.size())) != kScheme) {
    throw Unauthenticated("this server needs a token, as the header `authorization: Bearer TOKEN`");
  }
  return authorization.substr(first);
}

}  // namespace

bool Rights::allow(std::string_view environment_id, Access access) const {
  return std::ranges::any_of(grants, [&](const Grant& grant) {
    return grant.access >= access && environment_id.starts_with(grant.prefix);
  });
}

Tokens::Tokens(std::filesystem::path file) : file_(std::move(file)) {
  reload();
  if (entries_ && entries_->empty()) {
    throw InvalidInput(fmt::format("token-file: {:?} has no token", file_.string()));
  }
}

Tokens::Entry Tokens::entry_of(const std::vector<std::string>& words) {
  if (words.size() < 3) {
    throw InvalidInput(
        fmt::format("must be the three words TOKEN read|write PREFIX, has {}", words.size()));
  }
  const std::string access = lower_case(words[1]);
  if (access != "read" && access != "write") {
    throw InvalidInput("the second word must be read or write");
  }
  if (words[0].size() < kLeastTokenBytes || !is_made_of(words[0], "-._~+/=")) {
    throw InvalidInput(
        fmt::format("the token needs {} or more letters, digits and -._~+/=", kLeastTokenBytes));
  }
  std::string prefix = lower_case(words[2]);
  if (prefix.ends_with('*')) prefix.pop_back();
  if (!is_made_of(prefix, "-")) {
    throw InvalidInput("the prefix must be letters, digits and '-', or * for every environment");
  }
  Share share{prefix};
  for (std::size_t i = 3; i < words.size(); ++i) read_limit(words[i], share);
  if (words.size() > 3 && access == "read")
    throw InvalidInput("limits belong on a line that grants write");
  return {digest_of(words[0]), {prefix, access == "write" ? Access::kWrite : Access::kRead}, share};
}

void Tokens::reload() {
  if (file_.empty()) return;
  const auto lines = words_by_line(read_secrets("token-file", file_));
  const auto found = std::make_shared<std::vector<Entry>>();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    try {
      if (!lines[i].empty()) found->push_back(entry_of(lines[i]));
    } catch (const InvalidInput& error) {
      throw InvalidInput(
          fmt::format("token-file: {:?}, line {}: {}", file_.string(), i + 1, error.what()));
    }
  }
  {
    const std::scoped_lock lock(mutex_);
    entries_ = found;
  }
  spdlog::log(found->empty() ? spdlog::level::warn : spdlog::level::info,
              "read the tokens of {:?} (grants: {})", file_.string(), found->size());
}

std::shared_ptr<const std::vector<Tokens::Entry>> Tokens::entries() const {
  const std::scoped_lock lock(mutex_);
  return entries_;
}

std::vector<Share> Tokens::shares_of(std::string_view environment_id) const {
  std::vector<Share> shares;
  if (file_.empty()) return shares;
  const auto known = entries();
  for (const Entry& entry : *known) {
    const Share& share = entry.share;
    if ((share.environments || share.memory_bytes) && environment_id.starts_with(share.prefix))
      shares.push_back(share);
  }
  return shares;
}

Rights Tokens::rights_of(std::string_view authorization) const {
  if (file_.empty()) return {{{"", Access::kWrite}}};
  const auto digest = digest_of(bearer_token(authorization));
  const auto known = entries();
  Rights rights;
  for (const Entry& entry : *known) {
    if (CRYPTO_memcmp(entry.digest.data(), digest.data(), digest.size()) == 0) {
      rights.grants.push_back(entry.grant);
    }
  }
  if (rights.grants.empty()) throw Unauthenticated("this server does not know the token");
  return rights;
}

}  // namespace skulk::gate
