// A thief crosses a yard while a camera sweeps it. Each frame tells Skulk where the camera looks,
// and asks for the thief's way from where it now stands.
// Usage: game_loop [HOST:PORT]

#include <cmath>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>

#include "client/sdk/client.hpp"
#include "client/sdk/requests.hpp"

namespace {

namespace sdk = skulk::sdk;
namespace v1 = skulk::v1;

constexpr double kStride = 0.25;  ///< Metres a frame.
constexpr int kMaxFrames = 1000;

v1::Point point(double x, double y) {
  v1::Point result;
  result.set_x(x);
  result.set_y(y);
  return result;
}

/// A yard of 30 x 20 m with a shed in the middle, and a camera on the shed's south wall.
v1::CreateEnvironmentRequest new_match() {
  v1::CreateEnvironmentRequest request;
  v1::Environment& yard = *request.mutable_environment();
  yard.set_id("yard-" + std::to_string(std::random_device()()));
  *yard.mutable_bounds()->mutable_max() = point(30, 20);
  v1::Box& shed = *yard.add_obstacles()->mutable_box();
  *shed.mutable_min() = point(12, 6);
  *shed.mutable_max() = point(18, 14);

  v1::Observer& camera = *request.add_observers();
  camera.set_id("camera");
  *camera.mutable_position() = point(15, 5.5);
  camera.set_fov_degrees(90);
  camera.set_range(9);

  // A match need not wait for a disk, and the server clears it away if the game dies.
  request.mutable_retention()->set_durability(v1::DURABILITY_EPHEMERAL);
  request.mutable_retention()->set_idle_seconds(600);
  return request;
}

/// Moves `place` one stride along the path, which starts there. True once it is at the end.
bool walk(const v1::Path& path, v1::Point& place) {
  double left = kStride;
  for (const v1::Point& next : path.points()) {
    const double dx = next.x() - place.x();
    const double dy = next.y() - place.y();
    const double leg = std::hypot(dx, dy);
    if (leg > left) {
      place = point(place.x() + dx * left / leg, place.y() + dy * left / leg);
      return false;
    }
    place = next;
    left -= leg;
  }
  return true;
}

void play(const sdk::Environment& match) {
  v1::PathQuery thief;
  *thief.mutable_start() = point(2, 5);
  *thief.mutable_goal() = point(28, 5);
  thief.set_radius(0.4);

  sdk::TickStream ticks = match.open_ticks();
  int frames_seen = 0;
  for (int frame = 1; frame <= kMaxFrames; ++frame) {
    v1::TickRequest request;
    v1::ObserverMove& sweep = *request.mutable_observer_changes()->add_move();
    sweep.set_id("camera");
    sweep.set_heading_degrees(270 + 20 * std::sin(frame / 10.0));
    *request.add_queries() = thief;
    *request.add_visibility_points() = thief.start();

    const v1::TickResponse reply = ticks.tick(request);
    if (!reply.errors().empty()) throw std::runtime_error(reply.errors(0).message());
    const v1::Path& path = reply.paths(0);
    if (path.status() != v1::PATH_STATUS_FOUND) {
      throw std::runtime_error(v1::PathStatus_Name(path.status()) + " " + path.error());
    }
    if (reply.visibility(0).visibility() > 0) ++frames_seen;

    *thief.mutable_previous() = sdk::as_previous(path);  // So that it does not dither.
    if (walk(path, *thief.mutable_start())) {
      ticks.close();
      std::cout << "arrived after " << frame << " frames, seen in " << frames_seen << '\n';
      return;
    }
  }
  throw std::runtime_error("the thief never arrived");
}

}  // namespace

int main(int argc, char** argv) try {
  const sdk::Client client(argc > 1 ? argv[1] : "127.0.0.1:50515");
  const sdk::Environment match = client.create_environment(new_match()).environment;
  play(match);
  match.destroy();
} catch (const std::exception& error) {
  std::cerr << "game_loop: " << error.what() << '\n';
  return 1;
}
