#pragma once

#include <absl/base/internal/sysinfo.h>

namespace skulk::sdk {

/// To be called before any channel is made.
///
/// gRPC 1.51 takes a lock between connect() and its look at errno. The first time that any lock is
/// contended, Abseil looks this figure up and sets errno, which would fail a good connection.
inline void prepare_to_connect() { absl::base_internal::NominalCPUFrequency(); }

}  // namespace skulk::sdk
