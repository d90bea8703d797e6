#include "server/engine/tactics/flood.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/geometry/polyline.hpp"

namespace skulk::tactics {
namespace {

constexpr std::size_t kStopsPerPoll = 256;

double length_from(Vec2 place, const Connector& way) {
  if (way.via.empty()) return distance(place, way.point);
  return distance(place, way.via.front()) + length(way.via) + distance(way.via.back(), way.point);
}

}  // namespace

Flood::Flood(const AgentGraph& agent_graph, const Endpoint& start, const UsableLinks& links,
             Rules rules, const CancelCheck& cancelled)
    : agent_graph_(agent_graph),
      start_(start),
      around_start_(agent_graph.tree_at(start.place)),
      rules_(std::move(rules)),
      cancelled_(cancelled),
      has_links_(!links.empty()),
      no_shortcut_(!links.outruns()),
      graph_(agent_graph, {start, {}, links}, cancelled, rules_.lanes) {
  make_room();
  labels_[0].cost = 0;
  open_.emplace(priority(kStart), kStart);
  advance();
}

void Flood::make_room() {
  labels_.resize(1 + graph_.size());
  origins_.resize(graph_.size());
}

std::vector<Connector> Flood::connectors(const AxisTree& tree) {
  std::vector<Connector> ways = graph_.connectors(tree, AgentGraph::kWideReach);
  make_room();
  if (!rules_.line_surcharge) return ways;
  for (Connector& way : ways) {
    way.cost += static_cast<float>(rules_.line_surcharge(way.line_from(tree.root().point)));
  }
  return ways;
}

double Flood::direct_cost(const Polyline& line) const {
  return graph_.cost(line) + (rules_.line_surcharge ? rules_.line_surcharge(line) : 0);
}

Vec2 Flood::point(NodeId stop) const {
  return stop == kStart ? start_.place.point : graph_.point(stop);
}

double Flood::priority(NodeId stop) const {
  const double ahead = rules_.goal && no_shortcut_ ? distance(point(stop), *rules_.goal) : 0;
  return label(stop).cost + ahead;
}

void Flood::offer(NodeId stop, double cost, double effort, const Origin& origin) {
  Label& known = labels_[index_of(stop)];
  const double total = this->cost(origin.from) + price(cost, effort);
  if (known.settled || total >= known.cost) return;
  known = {total, this->effort(origin.from) + effort};
  origins_[stop] = origin;
  open_.emplace(priority(stop), stop);
}

bool Flood::advance(double limit) {
  while (!open_.empty() && open_.top().first < limit) {
    const auto [queued_at, stop] = open_.top();
    open_.pop();
    Label& known = labels_[index_of(stop)];
    if (known.settled || queued_at != priority(stop)) continue;
    if (stop != kStart && !graph_.is_link_end(stop) && rules_.admits &&
        !rules_.admits(stop, known.effort)) {
      known = {};  // A costlier but shorter way may still be admitted.
      hemmed_in_ = true;
      continue;
    }
    known.settled = true;
    stops_.push_back(stop);
    if (stops_.size() % kStopsPerPoll == 0) {
      context_.spend(kStopsPerPoll);
      throw_if_cancelled(cancelled_);
    }
    if (stop == kStart) {
      depart();
    } else {
      expand(stop);
    }
    return true;
  }
  return false;
}

bool Flood::passes(NodeId from, ArcId arc) const {
  return context_.graph.arcs()[arc].clearance > agent_graph_.params().body.least &&
         (!context_.nav.has_barriers() || agent_graph_.arc_cost(from, arc, 0) < kInfinity);
}

void Flood::expand_graph(NodeId node, double rate) {
  const Graph& graph = context_.graph;
  const double least = agent_graph_.params().body.least;
  const double so_far = label(node).cost;
  const ArcId first = graph.first_arc(node);
  for (ArcId id = first; id < graph.first_arc(node + 1); ++id) {
    const Arc& arc = graph.arcs()[id];
    if (so_far + arc.length >= label(arc.to).cost || arc.clearance <= least) continue;
    if (!rules_.priced && !passes(node, id)) continue;
    double cost = rules_.priced ? graph_.arc_cost(node, id) : arc.length;
    if (cost == kInfinity) continue;
    if (rules_.line_surcharge) {
      Polyline line;
      agent_graph_.fitted().append_line(node, id, line);
      cost += rules_.line_surcharge(line);
    }
    offer(arc.to, cost + rate * arc.length, arc.length, {node, id});
  }
}

// The rules know no end of a link, so an entrance has the rate of the stop before it.
double Flood::rate_at(NodeId stop) const {
  if (!rules_.surcharge) return 0;
  while (is_entrance(stop)) stop = origins_[stop].from;
  return begins_walk(stop) ? 0 : rules_.surcharge(stop, point(stop), effort(stop));
}

void Flood::expand(NodeId node) {
  const double rate = rate_at(node);
  const bool is_end = graph_.is_link_end(node);
  if (is_end) {
    if (const OffMeshArc* link_arc = graph_.link_from(node)) {
      offer(graph_.other_end(node), (1 + rate) * link_arc->cost, link_arc->cost,
            {node, SearchGraph::kByLink});
    }
    if (!graph_.walks_on(node, origins_[node].by)) return;
  }
  if (is_node(node)) expand_graph(node, rate);
  graph_.visit_lane_moves(node, [&](NodeId to, std::uint32_t move, double size) {
    if (to >= origins_.size()) make_room();
    if (cost(node) + size >= cost(to)) return;
    double price = (1 + rate) * size + graph_.surcharge(node, move);
    if (price == kInfinity) return;
    if (rules_.line_surcharge && (is_end || graph_.is_link_end(to))) {
      Polyline line;
      graph_.trace_back(node, move, line);
      price += rules_.line_surcharge(line);
    }
    offer(to, price, size, {node, move});
  });
}

void Flood::depart() {
  start_ways_ = connectors(around_start_);
  for (std::uint32_t i = 0; i < start_ways_.size(); ++i) {
    const Connector& way = start_ways_[i];
    offer(way.node, way.cost, length_from(start_.place.point, way), {kStart, i});
  }
}

std::vector<NodeId> Flood::beyond_links(NodeId node) const {
  std::vector<NodeId> nodes;
  graph_.visit_lane_moves(node, [&](NodeId end, std::uint32_t on, double /*size*/) {
    if (!graph_.is_link_end(end) || graph_.link_from(end) == nullptr) return;
    const NodeId landing = graph_.other_end(end);
    if (!settled(landing) || !begins_walk(landing) || graph_.surcharge(node, on) == kFar) return;
    graph_.visit_lane_moves(landing, [&](NodeId next, std::uint32_t off, double /*size*/) {
      if (is_node(next) && graph_.surcharge(landing, off) < kFar) nodes.push_back(next);
    });
  });
  return nodes;
}

std::optional<Flood::Way> Flood::way_to(const Location& place, double limit) {
  const std::vector<Connector> ways = connectors(agent_graph_.tree_at(place));
  std::optional<Way> best;
  const auto improves = [&](NodeId stop, double rest_cost, double rest_length) {
    const double total = cost(stop) + price(rest_cost, rest_length);
    if (total >= limit) return false;
    limit = total;
    best = Way{total, effort(stop) + rest_length, stop};
    return true;
  };
  const auto try_node = [&](const Connector& way) {
    if (improves(way.node, way.cost, length_from(place.point, way)))
      best->rest.assign(way.via.rbegin(), way.via.rend());
  };

  for (const Connector& way : ways) {
    if (settled(way.node)) try_node(way);
  }
  if (auto line = agent_graph_.direct(around_start_, place);
      line && improves(kStart, direct_cost(*line), length(*line))) {
    best->rest = std::move(*line);
  }
  while (advance(limit)) {
    const auto way = std::ranges::find(ways, stops_.back(), &Connector::node);
    if (way != ways.end()) try_node(*way);
  }
  return best;
}

Route Flood::route(const Way& way, const Endpoint& end) const {
  const SearchTree tree{graph_,
                        origins_,
                        [this](NodeId node) { return static_cast<float>(cost(node)); },
                        {&start_, 1},
                        {&start_ways_, 1}};
  return {
      joined(way.stop == kStart ? Backtrace::along({}, start_) : Backtrace::from(tree, way.stop),
             Backtrace::along(way.rest, end), static_cast<float>(way.cost)),
      0};
}

}  // namespace skulk::tactics
