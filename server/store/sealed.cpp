#include "server/store/sealed.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <zlib.h>

#include <cstdint>

namespace skulk::store {
namespace {

constexpr std::size_t kChecksumBytes = 4;

std::string checksum_of(std::string_view bytes) {
  std::string checksum(kChecksumBytes, '\0');
  google::protobuf::io::CodedOutputStream::WriteLittleEndian32ToArray(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()),
      reinterpret_cast<std::uint8_t*>(checksum.data()));
  return checksum;
}

}  // namespace

std::string seal(const google::protobuf::MessageLite& message) {
  std::string bytes = message.SerializeAsString();
  bytes += checksum_of(bytes);
  return bytes;
}

bool unseal(std::string_view sealed, google::protobuf::MessageLite* message) {
  if (sealed.size() < kChecksumBytes) return false;
  const std::string_view bytes = sealed.substr(0, sealed.size() - kChecksumBytes);
  return sealed.ends_with(checksum_of(bytes)) &&
         message->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

}  // namespace skulk::store
