#pragma once

#include <initializer_list>
#include <string_view>

#include "server/gl/handles.hpp"

namespace skulk::gl {

struct ShaderSource {
  std::string_view name;  ///< For errors.
  GLenum stage = 0;
  const char* text = nullptr;
};

/// Compiles and links. A stage may have several sources, which call each other's functions.
/// Throws GpuError with the driver's log.
[[nodiscard]] Program link_program(std::initializer_list<ShaderSource> sources);

}  // namespace skulk::gl
