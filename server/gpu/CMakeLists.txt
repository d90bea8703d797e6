skulk_library(gpu
  SOURCES auto_renderer.cpp backend.cpp draw_queue.cpp fan_pipeline.cpp gl_renderer.cpp
          page_batch.cpp recovering_renderer.cpp
  PUBLIC skulk::gl skulk::visibility Threads::Threads
  PRIVATE skulk_shaders spdlog::spdlog)
