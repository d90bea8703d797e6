#include "client/cli/crowd/events.hpp"

#include <fmt/core.h>

#include "client/cli/output.hpp"
#include "client/cli/table.hpp"

namespace skulk::cli {

void print_events(const Events& events) {
  if (events.empty()) return;
  Table table({">TIME", "AGENT", "EVENT", "LINK?", "OTHER?", "SIGNAL?"});
  for (const v1::Event& event : events) {
    table.add({fmt::format("{:.2f}", event.time()), event.agent_id(),
               in_words(v1::EventKind_Name(event.kind()), "EVENT_KIND_"), event.link_id(),
               event.other_id(), event.signal()});
  }
  print_line("");
  table.print();
}

}  // namespace skulk::cli
