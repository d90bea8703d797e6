#pragma once

#include <google/protobuf/message_lite.h>

#include <string>
#include <string_view>

namespace skulk::store {

/// The message's bytes, then their little-endian CRC-32. SQLite has no checksums of its own.
[[nodiscard]] std::string seal(const google::protobuf::MessageLite& message);

/// False if the bytes are not a sealed message.
[[nodiscard]] bool unseal(std::string_view sealed, google::protobuf::MessageLite* message);

}  // namespace skulk::store
