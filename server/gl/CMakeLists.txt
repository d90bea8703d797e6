find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(GLEW REQUIRED)

skulk_library(gl
  SOURCES context.cpp program.cpp
  PUBLIC GLEW::GLEW OpenGL::OpenGL skulk::core
  PRIVATE OpenGL::EGL)
target_compile_definitions(skulk_gl PUBLIC GLEW_NO_GLU PRIVATE EGL_NO_X11)
