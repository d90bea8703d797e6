add_executable(skulk
  arguments.cpp env.cpp import.cpp json_lines.cpp level.cpp main.cpp observers.cpp output.cpp
  output_file.cpp plan.cpp probe.cpp status.cpp table.cpp tactics.cpp visibility.cpp
  crowd/command.cpp crowd/events.cpp crowd/exposure.cpp crowd/report.cpp crowd/simulate.cpp
  crowd/trace.cpp
  analyze/attempt.cpp analyze/infiltration_setup.cpp analyze/command.cpp analyze/jobs.cpp
  analyze/rows.cpp
  analyze/survey.cpp
  load/command.cpp load/match.cpp load/neighbour.cpp load/script.cpp load/load_stats.cpp)
target_compile_definitions(skulk PRIVATE SKULK_VERSION="${PROJECT_VERSION}")
target_link_libraries(skulk PRIVATE skulk_options skulk::picture skulk::session)
if(NOT SKULK_SANITIZE)  # In two units, so that a change to one file rebuilds in under 30 s.
  set_target_properties(skulk PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
endif()
