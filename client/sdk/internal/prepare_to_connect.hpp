#pragma once

#include <absl/base/internal/sysinfo.h>

namespace skulk::sdk {

/// Call before creating any channel.
///
/// gRPC 1.51 takes a lock between connect() and reading errno. The first time that any lock is
/// contended, Abseil looks up the CPU frequency and sets errno, which would fail a good connection.
inline void prepare_to_connect() { absl::base_internal::NominalCPUFrequency(); }

}  // namespace skulk::sdk
