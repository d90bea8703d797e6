#include "client/levels/formats/image.hpp"

#include <fmt/core.h>
#include <netpbm/pam.h>
#include <png.h>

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

/// Of one bit each, at the best ratio that deflate has.
constexpr std::size_t kMostPixelsPerByte = std::size_t{8} * 1032;

CellMask mask_of_size(std::size_t width, std::size_t height) {
  if (width > kMaxGridSide || height > kMaxGridSide) {
    throw BadInput(
        fmt::format("has {} x {} pixels, and the limit is {} a side", width, height, kMaxGridSide));
  }
  return {.width = static_cast<int>(width), .height = static_cast<int>(height)};
}

CellMask decode_png(std::string_view bytes, const PixelTest& is_blocked) {
  png_image image{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&image, png_image_free);
  const auto check = [&](int succeeded, const char* place) {
    if (succeeded != 0) return;
    throw BadInput(fmt::format("{}: cut off or not valid PNG: {}", place, image.message));
  };
  check(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()), "header");
  CellMask mask = mask_of_size(image.width, image.height);
  if (std::size_t{image.width} * image.height > kMostPixelsPerByte * bytes.size()) {
    throw BadInput(fmt::format("pixels: cut off or not valid PNG: {} bytes cannot hold {} x {}",
                               bytes.size(), image.width, image.height));
  }
  image.format = PNG_FORMAT_RGBA;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  std::vector<std::array<png_byte, 4>> pixels(std::size_t{image.width} * image.height);
  check(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr), "pixels");
  for (const auto [red, green, blue, alpha] : pixels) {
    mask.blocked.push_back(is_blocked({(red + green + blue) / (3 * 255.0), alpha / 255.0}));
  }
  return mask;
}

/// Runs calls into Netpbm, which reports failure through globals and a long jump. Throws BadInput.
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
  // As PAM_STRUCT_SIZE(tuple_type), which reaches through a null pointer.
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
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes, is_blocked);
  const std::string_view text = trimmed(bytes);
  // P1 to P3 are text, in which the library wants white space after the last number too.
  if (text.starts_with('P') && text.substr(0, 2) <= "P3") {
    return decode_netpbm(std::string(text) + '\n', is_blocked);
  }
  // Not P7, for which the library leaks when a header is wrong.
  if (bytes.starts_with('P') && bytes.substr(0, 2) <= "P6") {
    return decode_netpbm(std::string(bytes), is_blocked);
  }
  throw BadInput("header: is neither that of a PNG nor that of a PGM, PBM or PPM");
}

}  // namespace skulk::levels
