#include "client/viewer/viewer.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "client/draw/level.hpp"
#include "client/levels/bad_input.hpp"
#include "client/levels/file.hpp"
#include "client/viewer/desk/handles.hpp"
#include "client/viewer/panels/controls.hpp"
#include "client/viewer/panels/legend.hpp"
#include "client/viewer/panels/overlay.hpp"
#include "client/viewer/panels/widgets.hpp"
#include "client/viewer/panels/words.hpp"
#include "client/viewer/render/screenshot.hpp"

namespace skulk::viewer {
namespace {

/// Points at a scale of 1.
constexpr double kControlsWidth = 276;
constexpr double kLayerListWidth = 184;

constexpr double kIdleSeconds = 0.5;  ///< Between frames, while nothing happens.
constexpr int kSettlingFrames = 2;    ///< Dear ImGui shows some effects of a click only so late.
constexpr std::chrono::seconds kNoticeLasts{5};
constexpr sdk::Seconds kLastCommandsMayTake{3};

std::string world_name(const Options& options) {
  return options.input.empty() ? options.environment_id
                               : std::filesystem::path(options.input).stem().string();
}

std::string unused_file(std::string stem) {
  std::ranges::replace(stem, '/', '-');
  std::string file = stem + ".edited.json";
  for (int number = 2; std::filesystem::exists(file); ++number) {
    file = fmt::format("{}.edited-{}.json", stem, number);
  }
  return file;
}

std::size_t find_query(const std::vector<v1::PathQuery>& queries, const std::string& name) {
  const auto named = std::ranges::find(queries, name, &v1::PathQuery::id);
  if (named != queries.end()) return named - queries.begin();
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (name == std::to_string(i + 1)) return i;
  }
  throw BadInput("--query", fmt::format("none of the {} queries is {:?}", queries.size(), name));
}

Desk first_desk(const Options& options, const v1::Scenario& scenario) {
  Desk desk;
  desk.camera.y_down = options.y_down;
  desk.attached = !options.environment_id.empty();
  desk.editing = !desk.attached || options.edit;
  desk.playing = options.play && options.screenshot.empty();
  desk.view.shown = options.shown;
  desk.queries.assign(scenario.queries().begin(), scenario.queries().end());
  if (!options.query.empty()) desk.query_index = find_query(desk.queries, options.query);
  desk.save_file = options.out.empty() ? unused_file(world_name(options)) : options.out;
  return desk;
}

std::vector<Command> first_commands(const Options& options) {
  if (options.seconds == 0) return {};
  return {Step{options.seconds}};
}

}  // namespace

Viewer::Viewer(const Options& options, v1::Scenario scenario)
    : options_(options),
      desk_(first_desk(options, scenario)),
      window_(options.window, !options.screenshot.empty()),
      feed_(options, std::move(scenario), desk_.wishes(), first_commands(options), Window::wake) {
  desk_.send = [this](Command command) { feed_.send(std::move(command)); };
}

void Viewer::run() {
  int settling = kSettlingFrames;
  while (!discarding_ && (!desk_.closing || desk_.scene->unsaved)) {
    const std::vector<Input> inputs = window_.wait(settling > 0 ? 0 : kIdleSeconds);
    settling =
        inputs.empty() && !toolkit_.has_input() ? std::max(settling - 1, 0) : kSettlingFrames;
    // Input is about the frame that the user saw, so the next scene comes after it.
    for (const Input& input : inputs) handle(input);
    desk_.closing = desk_.closing || window_.take_close_request();
    keyboard_.settle();
    take_scene();

    const Vec2 place = desk_.camera.to_world(mouse_.cursor());
    const bool hovers = window_.has_cursor() && is_on_map(mouse_.cursor()) && !mouse_.dragging() &&
                        desk_.bounds().contains(place) && !desk_.view.foreseen;
    desk_.view.hover = hovers ? std::optional(place) : std::nullopt;
    draw_frame();
    feed_.wish(desk_.wishes());
    window_.set_title(title());
    window_.show_frame();
  }
  window_.hide();
  keyboard_.settle(true);
  feed_.finish(kLastCommandsMayTake);
}

void Viewer::save_screenshot() {
  FileDraft file(options_.screenshot);
  for (take_scene(); !desk_.scene->complete; take_scene()) {
    if (!desk_.scene->trouble.empty()) throw std::runtime_error(desk_.scene->trouble);
    std::ignore = window_.wait(kIdleSeconds);
  }
  if (desk_.scene->notices > 0) spdlog::warn("{}", desk_.scene->notice);
  file.write(take_screenshot(window_.pixels(), [&] {
    for (int frame = 0; frame <= kSettlingFrames; ++frame) draw_frame();
  }));
  file.commit();
  spdlog::info("drew the map with {} draw calls", cost_.map_calls);
}

void Viewer::take_scene() {
  const std::shared_ptr<const Scene> before = std::exchange(desk_.scene, feed_.scene());
  if (desk_.scene->failure) std::rethrow_exception(desk_.scene->failure);
  if (desk_.scene->notices != before->notices) notice_until_ = Clock::now() + kNoticeLasts;
  measure_window();
  if (desk_.scene->open() && !before->open()) aim_camera();
  const CrowdMember* const member = desk_.chosen_member();
  if (desk_.following && member != nullptr && !mouse_.dragging()) {
    desk_.camera.pin(member->position, lerp(desk_.map_room.min, desk_.map_room.max, 0.5));
  }
}

void Viewer::aim_camera() {
  desk_.show_all();
  if (options_.zoom) {
    desk_.camera.zoom_at(lerp(desk_.map_room.min, desk_.map_room.max, 0.5), *options_.zoom);
  }
  desk_.camera.centre = options_.look_at.value_or(desk_.camera.centre);
  if (options_.follow.empty()) return;
  if (desk_.scene->crowd->find(options_.follow) == nullptr) {
    throw BadInput("--follow", fmt::format("no agent or body is {:?}", options_.follow));
  }
  desk_.selection = {.actors = {options_.follow}};
  desk_.following = true;
}

void Viewer::measure_window() {
  const double scale = desk_.scale = options_.ui_scale.value_or(window_.text_scale());
  const Vec2 size = desk_.camera.window = window_.size();
  desk_.map_room = {{std::round(kControlsWidth * scale), 0},
                    size - Vec2{std::round(kLayerListWidth * scale), legend_height(scale)}};
}

bool Viewer::is_on_map(Vec2 point) const {
  return desk_.map_room.contains(point) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

void Viewer::handle(const Input& input) {
  toolkit_.handle(input);
  if (!desk_.scene->open()) return;
  if (input.kind != Input::Kind::kKeyDown && input.kind != Input::Kind::kKeyUp) {
    return mouse_.handle(input, is_on_map(input.point));
  }
  const bool typing = ImGui::GetIO().WantTextInput || desk_.closing;
  if (!typing || input.kind == Input::Kind::kKeyUp) keyboard_.handle(input);
}

void Viewer::draw_frame() {
  const Clock::time_point began = Clock::now();
  const Vec2 size = desk_.camera.window;
  const Box& room = desk_.map_room;
  toolkit_.begin_frame(desk_.scale, window_.pixels().x / size.x);
  renderer_.begin_frame(window_.pixels(), desk_.scale, draw::kOutOfBounds);
  if (desk_.scene->open()) {
    show_controls(desk_, {{0, 0}, {room.min.x, size.y}});
    show_layer_list(desk_, {{room.max.x, 0}, size}, cost_);
    draw_map();
    show_hover(desk_);
  }
  show_messages(desk_, began < notice_until_);
  discarding_ = ask_about_edits(desk_);
  const int panel_calls = toolkit_.end_frame();
  cost_ = {sdk::Seconds(Clock::now() - began).count(), renderer_.draw_calls(), panel_calls};
}

void Viewer::draw_map() {
  const draw::Camera& camera = desk_.camera;
  std::vector<draw::LegendEntry> entries;
  std::vector<draw::Label> labels;
  const auto render = [&](GpuMesh& buffers, const std::shared_ptr<const Mesh>& mesh) {
    renderer_.render(buffers.load(mesh), camera);
    entries.insert(entries.begin(), mesh->legend.begin(), mesh->legend.end());
    labels.insert(labels.begin(), mesh->labels.begin(), mesh->labels.end());
  };

  draw::DisplayList floor;
  draw_floor(floor, desk_.bounds());
  draw_border(floor, desk_.bounds());
  render(floor_, std::make_shared<Mesh>(floor, camera.centre));
  const LayerSet shown = desk_.wishes().shown;
  for (int layer = 0; layer < kLayerCount; ++layer) {
    const std::shared_ptr<const Mesh>& mesh = desk_.scene->meshes[layer];
    if (shown[layer] && mesh) render(layers_[layer], mesh);
  }
  render(handles_, std::make_shared<Mesh>(draw_handles(desk_, mouse_), camera.centre));

  show_labels(desk_, labels);
  const Box column{desk_.map_room.min, {desk_.map_room.max.x, camera.window.y}};
  const LegendPanel legend = show_legend(entries, column, desk_.scale);
  renderer_.render(legend_.load(std::make_shared<Mesh>(legend.list, Vec2{})),
                   draw::Camera::flat(camera.window, legend.corner));
}

std::string Viewer::title() const {
  const Scene& scene = *desk_.scene;
  std::string state = scene.open() ? words_for(*scene.path) : "opening";
  if (!scene.trouble.empty()) state = scene.trouble;
  return fmt::format("{}{} - {}{}Skulk", world_name(options_), scene.unsaved ? "*" : "", state,
                     state.empty() ? "" : " - ");
}

}  // namespace skulk::viewer
