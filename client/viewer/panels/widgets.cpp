#include "client/viewer/panels/widgets.hpp"

#include <utility>

namespace skulk::viewer {

ImU32 to_imgui(Colour colour) {
  return IM_COL32(colour.rgb >> 16 & 255, colour.rgb >> 8 & 255, colour.rgb & 255,
                  255 * colour.alpha);
}

Vec2 size_of_text(std::string_view text) {
  const ImVec2 size = ImGui::CalcTextSize(text.data(), text.data() + text.size());
  return {size.x, size.y};
}

void begin_panel(const char* name, const Box& room) {
  ImGui::SetNextWindowPos(to_imgui(room.min));
  ImGui::SetNextWindowSize(to_imgui(room.size()));
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PushItemWidth(-6.5F * ImGui::GetFontSize());
}

bool heading(const char* title) {
  ImGui::Spacing();
  return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
}

void text(std::string_view words, Colour colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(colour));
  ImGui::PushTextWrapPos();
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void hint(std::string_view words) { text(words, draw::kSlate); }

std::optional<std::size_t> choice(const char* label, std::span<const std::string> options,
                                  std::size_t current) {
  std::optional<std::size_t> picked;
  // A label ends at "##", unless something parts the two.
  const auto plain = [](std::string option) {
    for (std::size_t at = 0; (at = option.find("##", at)) != std::string::npos;) {
      option.insert(option.begin() + ++at, ' ');
    }
    return option;
  };
  if (!ImGui::BeginCombo(label, plain(options[current]).c_str())) return picked;
  ImGuiListClipper visible;
  for (visible.Begin(std::ssize(options)); visible.Step();) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      ImGui::PushID(i);
      if (ImGui::Selectable(plain(options[i]).c_str(), std::cmp_equal(i, current))) picked = i;
      ImGui::PopID();
    }
  }
  ImGui::EndCombo();
  return picked;
}

std::optional<double> slider(const char* label, double value, const Span& span) {
  // One slider can be held at a time.
  static ImGuiID held_id = 0;
  static double held_value = 0;

  const ImGuiID id = ImGui::GetID(label);
  if (id == held_id) value = held_value;
  const bool moved =
      ImGui::SliderScalar(label, ImGuiDataType_Double, &value, &span.least, &span.most, span.format,
                          span.logarithmic ? ImGuiSliderFlags_Logarithmic : ImGuiSliderFlags_None);
  if (ImGui::IsItemActive()) {
    held_id = id;
    held_value = value;
  } else if (id == held_id) {
    held_id = 0;
  }
  return moved ? std::optional(value) : std::nullopt;
}

}  // namespace skulk::viewer
