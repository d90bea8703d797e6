find_package(CLI11 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

add_executable(skulk
  arguments.cpp env.cpp import.cpp interrupt.cpp json_lines.cpp main.cpp observers.cpp output.cpp
  plan.cpp session.cpp visibility.cpp
  change.cpp connect.cpp probe.cpp status.cpp tactics.cpp temporary.cpp
  crowd/command.cpp crowd/exposure.cpp crowd/report.cpp crowd/scenario_crowd.cpp crowd/simulate.cpp
  crowd/events.cpp crowd/trace.cpp
  analyze/attempt.cpp analyze/cast.cpp analyze/command.cpp analyze/jobs.cpp analyze/rows.cpp
  analyze/survey.cpp
  load/command.cpp load/match.cpp load/script.cpp load/tally.cpp)
target_compile_definitions(skulk PRIVATE SKULK_VERSION="${PROJECT_VERSION}")
target_link_libraries(skulk PRIVATE
  skulk_options skulk::sdk skulk::import skulk::picture skulk::service
  CLI11::CLI11 fmt::fmt spdlog::spdlog)
