// The registry, the store and worlds under many threads, without gRPC, so that TSan can judge them.

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <thread>

#include "server/api/frame.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "server/registry/crowds.hpp"
#include "server/registry/registry.hpp"
#include "server/registry/saves.hpp"
#include "tests/client/scratch.hpp"

namespace skulk::test {
namespace {

template <typename Message>
Message from_text(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

/// All of a server but its transport.
class Host {
 public:
  explicit Host(const StoreOptions& options)
      : registry(std::make_shared<CpuRenderer>(), {}, options) {
    registry.on_open([this](const service::LoadedPtr& loaded) { crowds_.adopt(loaded); });
  }
  ~Host() { registry.close(); }

  v1::TickResponse play(const std::string& id, const std::string& text) {
    const auto frame = from_text<v1::TickRequest>(text);
    const service::LoadedPtr loaded = registry.find(id, 0, {});
    v1::TickResponse reply;
    const SnapshotPtr snapshot = crowds_.play(frame, loaded, {}, {}, &reply);
    if (service::is_write(frame)) registry.finish_write(*loaded, {}, reply.mutable_write_status());
    service::answer_queries(frame, *snapshot, registry.quota().for_replies(), {}, &reply);
    EXPECT_THAT(reply.errors(), testing::IsEmpty()) << text;
    return reply;
  }

  void clone(const std::string& id) {
    registry.clone(
        from_text<v1::CloneEnvironmentRequest>("source_id: 'yard' environment_id: '" + id + "'"),
        {});
  }

  service::Registry registry;

 private:
  gate::Metrics metrics_{{}};
  service::Crowds crowds_{registry.quota(), metrics_};
};

TEST(RegistryThreads, LoseNothingWhileTheyEditStepCloneSaveAndDelete) {
  constexpr int kRounds = 70;  // Past the first compaction of the level's history.
  const Scratch folder;
  const StoreOptions options{.data_dir = folder.path()};
  {
    Host host(options);
    host.registry.create(from_text<v1::CreateEnvironmentRequest>(
                             "environment {id: 'yard' cell_size: 0.5 graph_spacing: 2"
                             "             bounds {max {x: 20 y: 20}}}"),
                         {});
    host.play("yard",
              "crowd_changes {set_agents {id: 'guard' position {x: 2 y: 2} goal {x: 18 y: 2}"
              "                           radius: 0.3 max_speed: 1 eyes {range: 5}}}");
    host.clone("paced");
    host.play("paced", "crowd_changes {settings {steps_per_second: 30}}");

    const auto repeat = [](std::function<void(int)> work) {
      return std::jthread([work = std::move(work)] {
        for (int round = 0; round < kRounds; ++round) {
          work(round);
          std::this_thread::sleep_for(std::chrono::milliseconds(15));  // For the housekeeper.
        }
      });
    };
    const std::array threads{
        repeat([&](int) { host.play("yard", "step_seconds: 0.125"); }),
        repeat([&](int round) {
          host.play("yard",
                    fmt::format("level_changes {{set_obstacles {{id: 'crate' disc {{radius: 1}}"
                                " position {{x: {} y: 10}}}}}}",
                                3 + round / 8.0));
        }),
        repeat([&](int round) {
          host.play("yard",
                    fmt::format("observer_changes {{set {{id: 'camera' position {{x: 5 y: 18}}"
                                " heading_degrees: {} range: 6}}}}",
                                round));
        }),
        repeat([&](int) {
          host.play("yard", "queries {start {x: 1 y: 19} goal {x: 19 y: 1} radius: 0.3}");
          EXPECT_GE(host.registry.list().size(), 2U);
          EXPECT_GE(host.registry.agent_count(), 2U);
        }),
        repeat([&](int round) {
          const std::string id = fmt::format("clone{}", round);
          host.clone(id);
          host.play(id, "step_seconds: 0.125");
          if (round % 10 != 0) host.registry.remove(id, 0, {});
        }),
        repeat([&](int) {
          std::string saved;
          service::send_save(
              {}, *host.registry.find("paced", 0, {}), host.registry.quota(), {},
              [&](const v1::SaveEnvironmentResponse& part) { saved += part.data(); });
          EXPECT_EQ(World::id_in(saved), "paced");
        })};
  }

  Host restarted(options);
  EXPECT_EQ(restarted.registry.list().size(), 2U + kRounds / 10);
  const v1::TickResponse reply = restarted.play("yard", "step_seconds: 0");
  EXPECT_EQ(reply.crowd_state().step(), kRounds);
  EXPECT_EQ(reply.revision().time(), kRounds * 0.125);
  EXPECT_EQ(reply.revision().level_change(), 1U + kRounds);
}

}  // namespace
}  // namespace skulk::test
