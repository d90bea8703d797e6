#include "client/levels/tiled/tile_data.hpp"

#define ZLIB_CONST
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <boost/endian/conversion.hpp>

#include "client/levels/text.hpp"
#include "client/levels/tiled/document.hpp"
#include "client/levels/tiled/place.hpp"

namespace skulk::tiled {
namespace {

using TileIds = std::vector<std::uint32_t>;

constexpr std::uint32_t kMirrorX = 0x80000000;
constexpr std::uint32_t kMirrorY = 0x40000000;
constexpr std::uint32_t kSwapAxes = 0x20000000;
constexpr std::uint32_t kIdBits = 0x0FFFFFFF;

/// The best compression ratios. They bound the buffer, whatever size a layer claims.
constexpr std::size_t kBestDeflateRatio = 1032;
constexpr std::size_t kBestZstdRatio = 32768;

[[noreturn]] void refuse_surplus() { throw BadInput("holds more tiles than its width x height"); }

/// Reads zlib and gzip alike.
std::string inflated(std::string_view packed, std::size_t most_bytes) {
  constexpr int kEitherHeader = 32;
  std::string bytes(std::min(most_bytes, kBestDeflateRatio * packed.size()) + 1, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = bytes.size();
  if (inflateInit2(&stream, MAX_WBITS + kEitherHeader) != Z_OK) throw std::bad_alloc();
  const int status = inflate(&stream, Z_FINISH);
  const char* cause = stream.msg != nullptr ? stream.msg : "it is cut off";
  inflateEnd(&stream);
  if (stream.total_out > most_bytes) refuse_surplus();
  if (status != Z_STREAM_END) throw BadInput(fmt::format("cannot be decompressed: {}", cause));
  bytes.resize(stream.total_out);
  return bytes;
}

std::string from_zstd(std::string_view packed, std::size_t most_bytes) {
  std::string bytes(std::min(most_bytes, kBestZstdRatio * packed.size()), '\0');
  const std::size_t size =
      ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) refuse_surplus();
  if (ZSTD_isError(size) != 0) {
    throw BadInput(fmt::format("cannot be decompressed: {}", ZSTD_getErrorName(size)));
  }
  bytes.resize(size);
  return bytes;
}

TileIds from_base64(const char* text, const std::string& compression, std::size_t count) {
  constexpr std::size_t kIdBytes = sizeof(std::uint32_t);
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes)) throw BadInput("is not valid base64");
  if (compression == "zlib" || compression == "gzip") {
    bytes = inflated(bytes, count * kIdBytes);
  } else if (compression == "zstd") {
    bytes = from_zstd(bytes, count * kIdBytes);
  } else if (!compression.empty()) {
    throw BadInput("compression: must be zlib, gzip or zstd, is " + excerpt(compression));
  }
  if (bytes.size() % kIdBytes != 0) throw BadInput("ends in the middle of a tile");
  TileIds ids(bytes.size() / kIdBytes);
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ids[i] = boost::endian::load_little_u32(first + i * kIdBytes);
  }
  return ids;
}

/// `holder` is `data` or one of its chunks.
TileIds decode(pugi::xml_node data, pugi::xml_node holder, std::size_t count) {
  const std::string encoding = keyword(data, "encoding");
  const char* text = holder.text().get();
  TileIds ids;
  if (encoding == "base64") {
    ids = from_base64(text, keyword(data, "compression"), count);
  } else if (encoding == "csv") {
    for (const auto id : absl::StrSplit(text, absl::ByAnyChar(", \t\r\n"), absl::SkipEmpty())) {
      ids.push_back(to_tile_id({id.data(), id.size()}));
    }
  } else if (encoding.empty()) {
    for (const pugi::xml_node tile : holder.children("tile")) {
      ids.push_back(to_tile_id(tile.attribute("gid").as_string("0")));
    }
  } else {
    throw BadInput("encoding: must be csv or base64, is " + excerpt(encoding));
  }
  if (ids.size() == count) return ids;
  throw BadInput(fmt::format("has {} tiles, and its width x height is {}", ids.size(), count));
}

/// Adds the chunk at (x, y), with the width and height of the element `frame`.
void add_chunk(int x, int y, pugi::xml_node frame, pugi::xml_node data, pugi::xml_node holder,
               SizeBudget& cells, Layer& layer) {
  Chunk chunk{x, y, whole_number(frame, "width", 0), whole_number(frame, "height", 0)};
  layer.cells.add(chunk.cell(0, 0));
  layer.cells.add(chunk.cell(chunk.width, chunk.height));
  if (const Vec2 span = layer.cells.size(); span.x * span.y > kMaxLayerCells) {
    throw BadInput(fmt::format("the layer spans {} x {} cells, and the limit is {} in all", span.x,
                               span.y, kMaxLayerCells));
  }
  const std::size_t count = static_cast<std::size_t>(chunk.width) * chunk.height;
  cells.spend(count);
  chunk.ids = within("data", [&] { return decode(data, holder, count); });
  layer.chunks.push_back(std::move(chunk));
}

}  // namespace

std::uint32_t to_tile_id(std::string_view text) {
  const std::string_view digits = text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
  std::uint32_t id = 0;
  if (absl::SimpleAtoi({digits.data(), digits.size()}, &id)) return id;
  throw BadInput(excerpt(text) + " is not a tile id");
}

TileUse find_tile(const Palette& palette, std::uint32_t global_id) {
  const std::uint32_t id = global_id & kIdBits;
  const auto after = palette.upper_bound(id);
  if (after == palette.begin()) throw BadInput(fmt::format("tile {} is in no tileset", id));
  const auto [first_id, tileset] = *std::prev(after);
  const auto tile = tileset->tiles.find(id - first_id);
  return {.tileset = tileset,
          .tile = tile != tileset->tiles.end() ? &tile->second : &tileset->plain,
          .swap_axes = (global_id & kSwapAxes) != 0,
          .mirror_x = (global_id & kMirrorX) != 0,
          .mirror_y = (global_id & kMirrorY) != 0};
}

void read_chunks(pugi::xml_node node, bool infinite, SizeBudget& cells, Layer& layer) {
  const pugi::xml_node data = node.child("data");
  if (!data.child("chunk")) {
    const bool blank = !data.child("tile") && trimmed(data.text().get()).empty();
    if (!infinite || !blank) add_chunk(0, 0, node, data, data, cells, layer);
    return;
  }
  for (const pugi::xml_node chunk : data.children("chunk")) {
    within(fmt::format("chunk at ({}, {})", keyword(chunk, "x"), keyword(chunk, "y")), [&] {
      constexpr int kLeast = -static_cast<int>(kMaxNumber);
      const int x = whole_number(chunk, "x", kLeast);
      add_chunk(x, whole_number(chunk, "y", kLeast), chunk, data, chunk, cells, layer);
    });
  }
}

}  // namespace skulk::tiled
