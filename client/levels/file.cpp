#include "client/levels/file.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <random>
#include <system_error>

#include "client/levels/bad_input.hpp"

namespace skulk {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_in_place(const fs::path& file, std::string_view bytes) {
  std::ofstream out(file, std::ios::binary);
  out << bytes;
  out.close();
  return out ? std::error_code() : last_error();
}

std::error_code write_and_rename(const fs::path& file, std::string_view bytes) {
  const fs::path draft = file.parent_path() / fmt::format(".skulk-{:08x}", std::random_device()());
  std::error_code error = write_in_place(draft, bytes);
  if (!error) fs::rename(draft, file, error);
  std::error_code ignored;
  if (error) fs::remove(draft, ignored);
  return error;
}

}  // namespace

std::ifstream open_file(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw BadInput(file, last_error().message());
  if (fs::is_directory(file)) throw BadInput(file, "is a directory, not a file");
  return in;
}

std::string read_file(const fs::path& file) {
  std::ifstream in = open_file(file);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (in.read(block.data(), block.size()).gcount() > 0) {
    if (bytes.size() + in.gcount() > kMaxFileBytes) {
      throw BadInput(file, fmt::format("is larger than the limit of {} MiB", kMaxFileBytes >> 20));
    }
    bytes.append(block.data(), in.gcount());
  }
  if (in.bad()) throw BadInput(file, last_error().message());
  return bytes;
}

void write_file(const fs::path& file, std::string_view bytes) {
  const std::error_code error = fs::is_other(file)
                                    ? write_in_place(file, bytes)
                                    : write_and_rename(fs::weakly_canonical(file), bytes);
  if (error) throw std::system_error(error, "cannot write " + file.string());
}

}  // namespace skulk
