#include "server/engine/path/timed/timed_search.hpp"

#include <bit>

#include "server/engine/core/growth.hpp"
#include "server/engine/geometry/polyline.hpp"
#include "server/engine/path/timed/timed_graph.hpp"

namespace skulk {
namespace {

constexpr std::size_t kFrames = ForecastChunk::kFrames;
/// A search that makes this many labels starts again, twice as greedy and coarser.
constexpr std::size_t kMostLabels = 2'000'000;
constexpr int kMostRestarts = 3;
/// A thread frees its memory after a search with more labels.
constexpr std::size_t kLabelsKept = 100'000;
constexpr std::uint32_t kLabelsPerPoll = 4;
constexpr std::uint32_t kLabelsPerSpend = 16;
/// Only this many of the cheapest arrivals at a node are expanded. A slow walker sees the views
/// come and go many times on each edge, and would otherwise try ever more times of arrival.
constexpr std::uint32_t kMostVisits = 6;
// The next constants make the search several times quicker, for routes that cost about 1% more.
/// A weight on top of the Heuristic's own.
constexpr double kGreed = 1.2;
/// In units of TimedContext::detail: the exposure that an arrival must save to be kept beside an
/// earlier arrival, and the cost that it must save beside an expanded one.
constexpr double kLeastDarker = 1;
constexpr double kLeastCheaper = 2;
/// In frames: a label covers earlier arrivals only this far back, as those may outrun a view.
constexpr double kMostEarlier = 4;
/// A wait in view is tried only where V ahead is this many times as high.
constexpr double kBrighter = 1.3;

/// One arrival at a node. Times are in frames.
struct Label {
  double time = 0;
  double cost = 0;
  /// The label covers the arrivals in this interval, in which no view comes and goes at the node.
  float since = 0, until = 0;
  std::uint32_t next = 0;  ///< The next label at the same node.
  NodeId node = kNoNode;
  double departed = 0;       ///< When the agent left the previous node.
  std::uint32_t parent = 0;  ///< 0 is none.
  std::uint32_t by = 0;      ///< A move, or an index into the ways of the node before.
  std::uint32_t chunks = 0;  ///< The number of chunks that the label has been expanded for.
  bool by_way = false;
  bool beaten = false;
};

/// Search memory for one thread. It keeps its capacity, and never affects an answer.
struct LabelScratch {
  LabelScratch& cleared() {
    for (const Label& label : labels) {
      if (label.node != kNoNode) first_labels[label.node] = visits[label.node] = 0;
    }
    labels.assign(1, {});
    return *this;
  }

  std::vector<Label> labels;
  std::vector<std::uint32_t> first_labels;  ///< For each node.
  std::vector<std::uint32_t> visits;        ///< For each node, its expanded labels.
  OpenList open;
};

using Move = TimedGraph::Move;

/// A chunk's mask with the bits set for `frame` and all later frames.
std::uint64_t from_frame(std::size_t frame, std::size_t chunk) {
  const std::size_t first = chunk * kFrames;
  if (frame <= first) return ~std::uint64_t{0};
  return frame - first < kFrames ? ~std::uint64_t{0} << (frame - first) : 0;
}

class TimedSearch {
 public:
  TimedSearch(const TimedContext& timed, const SearchRequest& request, Layer layer, double bound,
              int restarts, LabelScratch& scratch)
      : timed_(timed),
        request_(request),
        graph_(timed, request, layer),
        scratch_(scratch.cleared()),
        best_cost_(bound),
        greed_(std::ldexp(kGreed, restarts)),
        grain_(std::ldexp(detail_, 2 * restarts)) {}

  /// Whether the last run hit kMostLabels.
  [[nodiscard]] bool is_full() const { return labels_.size() > kMostLabels; }

  std::optional<TimedRoute> run(BudgetLeft& budget_left) {
    make_room();
    scratch_.open.reset(
        std::max(graph_.estimate(TimedGraph::kStart), static_cast<float>(detail_) / 16));
    add({.time = timed_.reader.frames_at(timed_.depart_time), .node = TimedGraph::kStart});
    std::uint32_t expansions = 0;
    for (std::uint32_t id = 0;
         scratch_.open.pop(best_ != 0 ? static_cast<float>(best_cost_) : kFar, id);) {
      const Label& next = labels_[id];
      if (next.beaten || (next.chunks == 0 && ++scratch_.visits[next.node] > kMostVisits)) continue;
      if (expansions == budget_left.max_expansions()) budget_left.run_out();
      if (++expansions % kLabelsPerSpend == 0) timed_.context.spend(std::exchange(departures_, 0));
      if (expansions % kLabelsPerPoll == 0) static_cast<void>(budget_left.has_time());
      if (budget_left.ran_out() || is_full()) break;
      expand(id);
    }
    return best_ != 0 ? std::optional(route_to(best_)) : std::nullopt;
  }

 private:
  /// A label as it is expanded for one chunk.
  struct Departure {
    std::uint32_t id = 0;
    Label label;
    std::size_t chunk = 0;
    double visibility = 0;  ///< V from the movers, on arrival.
    double dark_until = 0;  ///< When the node is next seen, capped at the chunk's end.
  };

  void make_room() {
    if (scratch_.first_labels.size() >= graph_.size()) return;
    scratch_.first_labels.resize(graph_.size());
    scratch_.visits.resize(graph_.size());
  }

  [[nodiscard]] double visibility(NodeId node, double time) {
    const auto whole = static_cast<std::size_t>(time);
    const std::size_t frame = whole % kFrames;
    if ((graph_.masks(node, whole / kFrames).lit >> frame & 1U) == 0) return 0;
    const Trace& trace = graph_.trace(node, whole / kFrames);
    const double fraction = time - static_cast<double>(whole);
    return trace.visibility[frame] * (1 - fraction) + trace.visibility[frame + 1] * fraction;
  }

  /// The first frame from `frame` on with a bit in `mask`, or the end of the last chunk.
  [[nodiscard]] std::size_t first_with(std::uint64_t Trace::Masks::*mask, NodeId node,
                                       std::size_t frame, std::size_t last_chunk) {
    for (std::size_t chunk = frame / kFrames; chunk <= last_chunk; ++chunk) {
      const std::uint64_t bits = graph_.masks(node, chunk).*mask & from_frame(frame, chunk);
      if (bits != 0) return chunk * kFrames + std::countr_zero(bits);
    }
    return (last_chunk + 1) * kFrames;
  }

  /// Whether label `one` dominates another arrival at its node: the label covers that time, and has
  /// had no more exposure.
  [[nodiscard]] bool beats(const Label& one, double time, double cost) const {
    const double surplus = one.cost - cost - std::min(one.chunks, 1U) * kLeastCheaper * grain_;
    const double waiting = (time - one.time) * pace_ - kLeastDarker * grain_;
    return (int{time >= one.since} & int{time < one.until} & int{surplus <= 0} &
            int{surplus + waiting <= 0}) != 0;
  }

  /// The dominating label moves to the front of its node's list, as it will likely dominate again.
  [[nodiscard]] bool is_beaten(NodeId node, double time, double cost) {
    std::uint32_t& first = scratch_.first_labels[node];
    for (std::uint32_t* link = &first; *link != 0; link = &labels_[*link].next) {
      const std::uint32_t id = *link;
      if (!beats(labels_[id], time, cost)) continue;
      if (link != &first) {
        *link = labels_[id].next;
        labels_[id].next = std::exchange(first, id);
      }
      return true;
    }
    return false;
  }

  void add(Label label) {
    const double estimate = graph_.estimate(label.node);
    if (label.cost + estimate >= best_cost_ ||
        label.time + graph_.least_length(label.node) * frames_per_length_ > last_)
      return;
    const auto frame = static_cast<std::size_t>(label.time);
    const std::size_t chunk = frame / kFrames;
    const std::uint64_t dips = graph_.masks(label.node, chunk).dips & ~from_frame(frame + 1, chunk);
    const double last_dip =
        dips != 0 ? static_cast<double>(chunk * kFrames + std::bit_width(dips) - 1) : 0;
    const double early = timed_.hurried ? detail_ * frames_per_length_ + 1e-3 : kInfinity;
    label.since =
        static_cast<float>(std::max(label.time - std::min(early, kMostEarlier), last_dip));
    label.until =
        static_cast<float>(first_with(&Trace::Masks::dips, label.node, frame + 1, chunk + 1));
    const std::size_t copied = labels_.size() == labels_.capacity() ? labels_.size() : 0;
    report_growth((copied + 1) * sizeof(Label), timed_.reader.cancelled());
    std::uint32_t* link = &scratch_.first_labels[label.node];
    while (*link != 0) {
      Label& other = labels_[*link];
      other.beaten = other.chunks == 0 && beats(label, other.time, other.cost);
      if (other.beaten) {
        *link = other.next;
      } else {
        link = &other.next;
      }
    }
    const auto id = static_cast<std::uint32_t>(labels_.size());
    label.next = std::exchange(scratch_.first_labels[label.node], id);
    labels_.push_back(label);
    if (graph_.goal_at(label.node)) {
      best_ = id;
      best_cost_ = label.cost;
    } else {
      scratch_.open.push(static_cast<float>(label.cost + greed_ * estimate), id);
    }
  }

  /// `waiting` is the cost of staying until `time`.
  void leave(const Departure& from, const Move& move, double time, double waiting,
             double visibility_left) {
    ++departures_;
    const double arrival = time + move.length * frames_per_length_ + 1e-9;
    const double cost = from.label.cost + waiting + move.length;
    const double seen =
        move.way == nullptr && !move.is_link() ? weight_ * move.length * visibility_left / 2 : 0;
    if (arrival > last_ || is_beaten(move.to, arrival, cost + seen)) return;
    arrive(from, move, visibility_left,
           {.time = arrival,
            .cost = cost,
            .node = move.to,
            .departed = time,
            .parent = from.id,
            .by = move.by,
            .by_way = move.way != nullptr});
  }

  /// Whether a short move's ends are enough to estimate its exposure: both have about the same V,
  /// or both are unseen at departure and at arrival.
  [[nodiscard]] bool is_even(NodeId from, const Label& label, double visibility_left,
                             double visibility_met) {
    if (visibility_left + visibility_met > 0)
      return std::abs(visibility_left - visibility_met) < 0.15 * (visibility_left + visibility_met);
    return visibility(label.node, label.departed) + visibility(from, label.time) == 0;
  }

  /// Adds the move's cost beyond its length. This is the slow part, and few moves get this far.
  [[gnu::noinline]] void arrive(const Departure& from, const Move& move, double visibility_left,
                                Label label) {
    const bool walks = !move.is_link();
    const double price = walks ? weight_ * move.length : 0;
    const double visibility_met = visibility(move.to, label.time);
    const double at_ends = price * (visibility_left + visibility_met) / 2;
    label.cost += at_ends;
    if (at_ends > 0 && is_beaten(label.node, label.time, label.cost)) return;

    const NodeId node = from.label.node;
    double more = graph_.surcharge(node, move);
    const int parts = walks ? static_cast<int>(move.length / detail_ + 0.7) : 0;
    if (parts > 1 && price > 0 && more < kInfinity &&
        (parts > 2 || !is_even(node, label, visibility_left, visibility_met))) {
      double inside = 0;
      for (int part = 1; part < parts; ++part) {
        const double fraction = static_cast<double>(part) / parts;
        const Vec2 point = move.way != nullptr
                               ? first_part(move.way->line, fraction * move.length).back()
                               : lerp(graph_.point(node), graph_.point(move.to), fraction);
        inside += timed_.reader.visibility_on_time(
            point, std::lround(std::lerp(label.departed, label.time, fraction)),
            {timed_.reader.forecast().target().sight_radius});
      }
      more += (at_ends + price * inside) / parts - at_ends;
    }
    label.cost += more;
    if (more <= 0 || !is_beaten(label.node, label.time, label.cost)) add(label);
  }

  /// Leaves so as to arrive at each time in the chunk at which the visibility ahead has just
  /// fallen.
  void leave_later(const Departure& from, const Move& move, std::uint64_t dips) {
    const NodeId node = from.label.node;
    const double frames = move.length * frames_per_length_;
    for (; dips != 0; dips &= dips - 1) {
      const double time =
          static_cast<double>(from.chunk * kFrames + std::countr_zero(dips)) - frames;
      if (time > last_) return;
      double seen = 0;
      if (time > from.dark_until) {
        // Waiting in low visibility can pay if the visibility ahead is higher.
        const double ahead = visibility(move.to, std::min(from.label.time + frames, last_));
        if (ahead <= kBrighter * from.visibility) return;
        const double most = 2 * ahead * frames;
        for (double frame = from.dark_until; frame < time && seen <= most; ++frame) {
          seen += visibility(node, frame) * std::min(time - frame, 1.0);
        }
        if (seen > most) return;
      }
      const VisibilityField& still = timed_.context.visibility_field;
      const double waited = time - from.label.time;
      if (!still.views().empty()) seen += waited * visibility_at(still.map(), graph_.point(node));
      leave(from, move, time, pace_ * (waited + weight_ * seen),
            time > from.dark_until ? visibility(node, time) : 0);
    }
  }

  void expand(std::uint32_t id) {
    Departure from{id, labels_[id]};
    const Label& label = from.label;
    const auto frame = static_cast<std::size_t>(label.time);
    from.chunk = frame / kFrames + labels_[id].chunks++;
    from.visibility = visibility(label.node, label.time);
    from.dark_until =
        std::max(static_cast<double>(first_with(&Trace::Masks::lit, label.node, frame, from.chunk)),
                 label.time);

    graph_.visit_moves(label.node, [&](const Move& move) {
      if (move.to >= scratch_.first_labels.size()) make_room();
      if (scratch_.visits[move.to] >= kMostVisits) return;
      if (label.chunks == 0) leave(from, move, label.time, 0, from.visibility);
      const double arrival = std::min(label.time + move.length * frames_per_length_, last_);
      const std::uint64_t dips = graph_.masks(move.to, from.chunk).dips &
                                 from_frame(static_cast<std::size_t>(arrival) + 1, from.chunk);
      if (dips != 0) leave_later(from, move, dips);
    });

    // Requeue the label if waiting into the next chunk may pay.
    const auto chunk_end = static_cast<double>((from.chunk + 1) * kFrames);
    const double next =
        chunk_end - kEdgeReach * timed_.context.graph.spacing() * frames_per_length_;
    if (chunk_end <= last_ && from.dark_until >= next) {
      const double cost = label.cost + pace_ * std::max(next - label.time, 0.0);
      scratch_.open.push(static_cast<float>(cost + greed_ * graph_.estimate(label.node)), id);
    }
  }

  /// The line from the previous node to the label's node.
  [[nodiscard]] Polyline line_to(const Label& label) {
    const NodeId from = labels_[label.parent].node;
    return label.by_way ? graph_.ways(from)[label.by].line : graph_.line(from, label.by);
  }

  [[nodiscard]] TimedRoute route_to(std::uint32_t last) {
    std::vector<std::uint32_t> chain;
    for (std::uint32_t id = last; labels_[id].parent != 0; id = labels_[id].parent)
      chain.push_back(id);
    std::ranges::reverse(chain);

    const std::size_t goal = *graph_.goal_at(labels_[last].node);
    TimedRoute timed;
    timed.route.goal = goal;
    timed.cost = labels_[last].cost;
    const auto begin_walk = [&](const Endpoint& end, double time) {
      timed.route.walks.push_back({.from = end});
      timed.visits.push_back({{end.place.point, time, time}});
    };
    begin_walk(request_.start, timed_.depart_time);
    for (const std::uint32_t id : chain) {
      const Label& label = labels_[id];
      const double departed = timed_.reader.time_at(label.departed);
      const double arrived = timed_.reader.time_at(label.time);
      std::vector<Visit>& visits = timed.visits.back();
      if (label.departed > labels_[label.parent].time) visits.back().depart = departed;
      if (label.by == SearchGraph::kByLink) {
        const OffMeshArc& link_arc = *graph_.link_from(labels_[label.parent].node);
        timed.route.walks.back().to = link_arc.from;
        timed.route.walks.back().then = link_arc.link;
        begin_walk(link_arc.to, arrived);
        continue;
      }
      const Polyline line = line_to(label);
      const double whole = length(line);
      double along = 0;
      for (std::size_t i = 1; i < line.size(); ++i) {
        if (line[i] == visits.back().point) continue;
        along += distance(line[i - 1], line[i]);
        const double time = std::lerp(departed, arrived, whole > 0 ? along / whole : 1);
        visits.push_back({line[i], time, time});
      }
    }
    timed.route.walks.back().to = request_.goals[goal];
    return timed;
  }

  const TimedContext& timed_;
  const SearchRequest& request_;
  TimedGraph graph_;
  LabelScratch& scratch_;
  std::vector<Label>& labels_ = scratch_.labels;
  double detail_ = timed_.detail;
  double weight_ = timed_.params.stealth_weight;
  double pace_ = timed_.speed * timed_.reader.frame_seconds();  ///< The length walked in a frame.
  double frames_per_length_ = 1 / pace_;
  double last_ = timed_.reader.frames_at(timed_.latest_arrival);
  double best_cost_;
  double greed_;
  double grain_;  ///< The unit of the differences in cost that tell labels apart.
  std::uint32_t best_ = 0;
  WorkUnits departures_ = 0;  ///< The moves tried since the work was last reported.
};

}  // namespace

std::optional<TimedRoute> search_in_time(const TimedContext& timed, const SearchRequest& request,
                                         Layer layer, double bound, BudgetLeft& budget_left) {
  thread_local LabelScratch scratch;
  for (int restarts = 0;; ++restarts) {
    TimedSearch search(timed, request, layer, bound, restarts, scratch);
    std::optional<TimedRoute> route = search.run(budget_left);
    if (!route && search.is_full() && !budget_left.ran_out() && restarts < kMostRestarts) continue;
    if (scratch.labels.size() > kLabelsKept) scratch = {};
    return route;
  }
}

}  // namespace skulk
