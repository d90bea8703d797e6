#include "client/levels/formats/image.hpp"

#include <fmt/core.h>
#include <netpbm/pam.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "client/levels/text.hpp"

namespace skulk::levels {
namespace {

/// For 1-bit pixels at deflate's best compression ratio.
constexpr std::size_t kMostPixelsPerByte = std::size_t{8} * 1032;

CellMask mask_of_size(std::size_t width, std::size_t height) {
  if (width > kMaxGridSide || height > kMaxGridSide) {
    throw BadInput(
        fmt::format("has {} x {} pixels, and the limit is {} a side", width, height, kMaxGridSide));
  }
  return {.width = static_cast<int>(width), .height = static_cast<int>(height)};
}

/// Reads a PNG's samples as they are stored. The library's simple interface would convert gamma.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes) : unread_(bytes) { png_set_read_fn(png_, this, read); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  CellMask decode(const PixelTest& is_blocked) {
    const std::size_t size = unread_.size();
    call("header", [&] { png_read_info(png_, info_); });
    CellMask mask =
        mask_of_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    const std::size_t count = static_cast<std::size_t>(mask.width) * mask.height;
    if (count > kMostPixelsPerByte * size) {
      throw BadInput(fmt::format("pixels: cut off or not valid PNG: {} bytes cannot hold {} x {}",
                                 size, mask.width, mask.height));
    }
    std::vector<std::array<png_byte, 4>> pixels(count);
    std::vector<png_bytep> rows(mask.height);
    for (std::size_t y = 0; y < rows.size(); ++y) rows[y] = pixels[y * mask.width].data();
    call("pixels", [&] {
      png_set_expand(png_);
      png_set_scale_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
      png_read_image(png_, rows.data());
    });
    for (const auto [red, green, blue, alpha] : pixels) {
      mask.blocked.push_back(is_blocked({(red + green + blue) / (3 * 255.0), alpha / 255.0}));
    }
    return mask;
  }

 private:
  /// Runs calls into libpng, which reports failure with longjmp.
  template <class Call>
  void call(const char* place, const Call& work) {
    if (setjmp(png_jmpbuf(png_)) != 0) {
      throw BadInput(fmt::format("{}: cut off or not valid PNG: {}", place, cause_));
    }
    work();
  }

  static void read(png_structp png, png_bytep to, std::size_t count) {
    std::string_view& unread = static_cast<PngReader*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_error(png, "the file ends too soon");
    std::copy_n(unread.begin(), count, to);
    unread.remove_prefix(count);
  }

  static void fail(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->cause_ = message;
    png_longjmp(png, 1);
  }

  static void ignore(png_structp /*png*/, png_const_charp /*warning*/) {}

  std::string_view unread_;
  std::string cause_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore);
  png_infop info_ = png_create_info_struct(png_);
};

/// Runs calls into Netpbm, which reports failure through globals and longjmp. Throws BadInput.
template <class Call>
void call_netpbm(const std::string& place, const Call& call) {
  static std::string cause;
  std::jmp_buf failed;
  pm_setusererrormsgfn([](const char* message) { cause = trimmed(message); });
  pm_setjmpbuf(&failed);
  if (setjmp(failed) != 0) {
    pm_setjmpbuf(nullptr);
    throw BadInput(fmt::format("{}: cut off or not valid Netpbm: {}", place, cause));
  }
  call();
  pm_setjmpbuf(nullptr);
}

Pixel netpbm_pixel(const pam& header, const sample* samples) {
  const double most = header.maxval;
  return {header.depth == 1 ? samples[0] / most
                            : (samples[0] + samples[1] + samples[2]) / (3 * most)};
}

CellMask decode_netpbm(std::string bytes, const PixelTest& is_blocked) {
  static std::mutex globals;
  const std::scoped_lock lock(globals);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(fmemopen(bytes.data(), bytes.size(), "rb"),
                                                   std::fclose);
  pam header{};
  // Equals PAM_STRUCT_SIZE(tuple_type), without that macro's null pointer dereference.
  constexpr int kKnownBytes = offsetof(pam, tuple_type) + sizeof(pam::tuple_type);
  call_netpbm("header", [&] { pnm_readpaminit(file.get(), &header, kKnownBytes); });
  CellMask mask = mask_of_size(header.width, header.height);

  std::vector<std::array<sample, 3>> pixels(mask.width);
  std::vector<sample*> row(pixels.size());
  for (std::size_t x = 0; x < row.size(); ++x) row[x] = pixels[x].data();
  for (int y = 0; y < mask.height; ++y) {
    call_netpbm(fmt::format("row {} of {}", y + 1, mask.height),
                [&] { pnm_readpamrow(&header, row.data()); });
    for (const sample* samples : row) {
      mask.blocked.push_back(is_blocked(netpbm_pixel(header, samples)));
    }
  }
  return mask;
}

}  // namespace

CellMask decode_mask(std::string_view bytes, const PixelTest& is_blocked) {
  if (bytes.empty()) throw BadInput("is empty");
  if (bytes.starts_with("\x89PNG")) return PngReader(bytes).decode(is_blocked);
  const std::string_view text = trimmed(bytes);
  // P1 to P3 are text formats. The library needs white space after their last number too.
  if (text.starts_with('P') && text.substr(0, 2) <= "P3") {
    return decode_netpbm(std::string(text) + '\n', is_blocked);
  }
  // P7 is left out, since the library leaks memory on a bad P7 header.
  if (bytes.starts_with('P') && bytes.substr(0, 2) <= "P6") {
    return decode_netpbm(std::string(bytes), is_blocked);
  }
  throw BadInput("header: is neither that of a PNG nor that of a PGM, PBM or PPM");
}

}  // namespace skulk::levels
