#include "server/gl/program.hpp"

#include <fmt/core.h>

#include <array>
#include <string>

#include "server/engine/core/error.hpp"

namespace skulk::gl {
namespace {

std::string log_of(GLuint id, void (*get_log)(GLuint, GLsizei, GLsizei*, GLchar*)) {
  std::array<GLchar, 4096> log{};
  get_log(id, log.size(), nullptr, log.data());
  return log.data();
}

Shader compile(const ShaderSource& source) {
  Shader shader(source.stage);
  glShaderSource(shader.id(), 1, &source.text, nullptr);
  glCompileShader(shader.id());
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader.id(), GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    throw GpuError(fmt::format("shader {} does not compile: {}", source.name,
                               log_of(shader.id(), glGetShaderInfoLog)));
  }
  return shader;
}

}  // namespace

Program link_program(std::initializer_list<ShaderSource> sources) {
  Program program;
  // GL keeps a deleted shader for as long as it is attached.
  for (const ShaderSource& source : sources) glAttachShader(program.id(), compile(source).id());
  glLinkProgram(program.id());
  GLint linked = GL_FALSE;
  glGetProgramiv(program.id(), GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    throw GpuError("shaders do not link: " + log_of(program.id(), glGetProgramInfoLog));
  }
  return program;
}

}  // namespace skulk::gl
