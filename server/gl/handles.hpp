#pragma once

#include <GL/glew.h>

#include <utility>

namespace skulk::gl {

/// Owns one GL object. Move-only. Lives and dies on the context's thread, before the context does.
/// `Kind` says how to create and destroy it.
template <typename Kind>
class Handle {
 public:
  Handle() : id_(Kind::create()) {}
  explicit Handle(GLenum type) : id_(Kind::create(type)) {}
  Handle(Handle&& from) noexcept : id_(std::exchange(from.id_, 0)) {}

  Handle& operator=(Handle from) noexcept {
    std::swap(id_, from.id_);
    return *this;
  }

  ~Handle() {
    if (id_ != 0) Kind::destroy(id_);
  }

  [[nodiscard]] GLuint id() const { return id_; }

 private:
  GLuint id_;
};

namespace kind {

inline GLuint create_one(void (*create_many)(GLsizei, GLuint*)) {
  GLuint id = 0;
  create_many(1, &id);
  return id;
}

struct Buffer {
  static GLuint create() { return create_one(glCreateBuffers); }
  static void destroy(GLuint id) { glDeleteBuffers(1, &id); }
};

struct Framebuffer {
  static GLuint create() { return create_one(glCreateFramebuffers); }
  static void destroy(GLuint id) { glDeleteFramebuffers(1, &id); }
};

struct Renderbuffer {
  static GLuint create() { return create_one(glCreateRenderbuffers); }
  static void destroy(GLuint id) { glDeleteRenderbuffers(1, &id); }
};

struct Texture {
  static GLuint create(GLenum target) {
    GLuint id = 0;
    glCreateTextures(target, 1, &id);
    return id;
  }
  static void destroy(GLuint id) { glDeleteTextures(1, &id); }
};

struct VertexArray {
  static GLuint create() { return create_one(glCreateVertexArrays); }
  static void destroy(GLuint id) { glDeleteVertexArrays(1, &id); }
};

struct Shader {
  static GLuint create(GLenum stage) { return glCreateShader(stage); }
  static void destroy(GLuint id) { glDeleteShader(id); }
};

struct Program {
  static GLuint create() { return glCreateProgram(); }
  static void destroy(GLuint id) { glDeleteProgram(id); }
};

}  // namespace kind

using Buffer = Handle<kind::Buffer>;
using Framebuffer = Handle<kind::Framebuffer>;
using Renderbuffer = Handle<kind::Renderbuffer>;
using Texture = Handle<kind::Texture>;
using VertexArray = Handle<kind::VertexArray>;
using Shader = Handle<kind::Shader>;
using Program = Handle<kind::Program>;

}  // namespace skulk::gl
