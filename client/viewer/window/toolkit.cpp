#include "client/viewer/window/toolkit.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <array>
#include <cmath>

#include "client/levels/bad_input.hpp"
#include "client/levels/file.hpp"

namespace skulk::viewer {
namespace {

constexpr double kFontPoints = 14;

/// Latin, Greek and Cyrillic, and punctuation.
constexpr std::array<ImWchar, 5> kLetters{0x20, 0x52F, 0x2010, 0x2027, 0};

}  // namespace

Toolkit::Toolkit(const Window& window)
    : font_(in_file(SKULK_FONT, [] { return read_file(SKULK_FONT); })) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);  // It passes events on to the window.
  ImGui_ImplOpenGL3_Init("#version 450 core");
  ImGui_ImplOpenGL3_CreateDeviceObjects();
}

Toolkit::~Toolkit() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Toolkit::restyle(double scale, double sharpness) {
  scale_ = scale;
  sharpness_ = sharpness;

  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  ImGui::StyleColorsLight();
  style.Colors[ImGuiCol_WindowBg] = style.Colors[ImGuiCol_PopupBg] = ImColor(0xFF, 0xFF, 0xFF);
  style.Colors[ImGuiCol_FrameBg] = style.Colors[ImGuiCol_Header] = ImColor(0xE6, 0xEA, 0xEF);
  style.Colors[ImGuiCol_Button] = ImColor(0xD5, 0xE3, 0xF2);
  style.Colors[ImGuiCol_SliderGrab] = ImColor(0x9D, 0xC3, 0xEB);
  style.Colors[ImGuiCol_CheckMark] = ImColor(0x00, 0x61, 0xB0);
  style.Colors[ImGuiCol_TextDisabled] = ImColor(0x56, 0x60, 0x70);
  style.FrameRounding = style.GrabRounding = 3;
  style.FramePadding = {5, 2};
  style.ItemSpacing = {6, 4};
  style.ScaleAllSizes(static_cast<float>(scale));

  ImGuiIO& io = ImGui::GetIO();
  ImFontConfig lent;
  lent.FontDataOwnedByAtlas = false;
  io.Fonts->Clear();
  io.Fonts->AddFontFromMemoryTTF(font_.data(), static_cast<int>(font_.size()),
                                 static_cast<float>(std::round(kFontPoints * scale * sharpness)),
                                 &lent, kLetters.data());
  io.FontGlobalScale = static_cast<float>(1 / sharpness);
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

void Toolkit::replay_mouse() {
  ImGuiIO& io = ImGui::GetIO();
  const auto is_click = [](const Input& input) {
    return (input.kind == Input::Kind::kPress || input.kind == Input::Kind::kRelease) &&
           input.code == GLFW_MOUSE_BUTTON_LEFT;
  };
  if (has_input() && is_click(waiting_.front())) {
    pressed_ = waiting_.front().kind == Input::Kind::kPress;
    cursor_ = waiting_.front().point;
    io.KeyCtrl = waiting_.front().control;
    waiting_.pop_front();
  } else {
    for (; has_input() && !is_click(waiting_.front()); waiting_.pop_front()) {
      cursor_ = waiting_.front().point;
    }
  }
  io.MousePos = {static_cast<float>(cursor_.x), static_cast<float>(cursor_.y)};
  io.MouseDown[ImGuiMouseButton_Left] = pressed_;
}

void Toolkit::begin_frame(double scale, double sharpness) {
  if (scale != scale_ || sharpness != sharpness_) restyle(scale, sharpness);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  replay_mouse();
  ImGui::NewFrame();
}

int Toolkit::end_frame() {
  ImGui::Render();
  ImDrawData& drawing = *ImGui::GetDrawData();
  ImGui_ImplOpenGL3_RenderDrawData(&drawing);
  int calls = 0;
  for (int i = 0; i < drawing.CmdListsCount; ++i) calls += drawing.CmdLists[i]->CmdBuffer.Size;
  return calls;
}

}  // namespace skulk::viewer
