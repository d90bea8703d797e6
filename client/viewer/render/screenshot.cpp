#include "client/viewer/render/screenshot.hpp"

#include <fmt/format.h>
#include <png.h>

#include <stdexcept>
#include <vector>

#include "server/gl/handles.hpp"

namespace skulk::viewer {

std::string take_screenshot(Vec2 pixels, const std::function<void()>& draw) {
  const int width = static_cast<int>(pixels.x);
  const int height = static_cast<int>(pixels.y);
  const gl::Renderbuffer colours;
  const gl::Framebuffer frame;
  glNamedRenderbufferStorage(colours.id(), GL_RGB8, width, height);
  glNamedFramebufferRenderbuffer(frame.id(), GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colours.id());
  glBindFramebuffer(GL_FRAMEBUFFER, frame.id());
  draw();

  const int stride = 3 * width;
  std::vector<png_byte> rows(std::size_t{1} * stride * height);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, rows.data());
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw std::runtime_error(fmt::format("cannot draw the screenshot (OpenGL error {:#x})", error));
  }

  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(height),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = 2 * rows.size();
  std::string bytes(size, '\0');
  // OpenGL's rows run upwards.
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rows.data(), -stride, nullptr) ==
      0) {
    throw std::runtime_error(fmt::format("cannot encode the screenshot ({})", image.message));
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace skulk::viewer
