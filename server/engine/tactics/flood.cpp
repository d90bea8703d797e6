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

Flood::Flood(const AgentGraph& agent_graph, const Endpoint& start,
             std::span<const OffMeshArc> link_arcs, Rules rules, const CancelCheck& cancelled)
    : agent_graph_(agent_graph),
      request_{start, {&goal_, 1}, link_arcs},
      rules_(std::move(rules)),
      cancelled_(cancelled),
      no_shortcut_(std::ranges::none_of(link_arcs, &OffMeshArc::outruns)),
      graph_(agent_graph, SearchRequest{start}, rules_.lanes),
      tree_(context_.corridors, request_, origins_, kFirstSource,
            [this](const Origin& move, Polyline& line) {
              graph_.trace_back(move.from, move.by, line);
            }) {
  make_room();
  tree_.exits.emplace_back();
  for (std::uint32_t link_arc = 0; link_arc < link_arcs.size(); ++link_arc) {
    throw_if_cancelled(cancelled);
    for (Connector& way : connectors(agent_graph.tree_at(link_arcs[link_arc].from.place),
                                     AgentGraph::kNarrowReach)) {
      const std::uint32_t next = std::exchange(first_exits_[way.node], tree_.exits.size());
      tree_.exits.push_back({std::move(way), link_arc, next});
    }
  }
  labels_[0].cost = 0;
  open_.emplace(priority(kFirstSource), kFirstSource);
  advance();
}

void Flood::make_room() {
  const std::size_t count = graph_.size();
  labels_.resize(tree_.sources.size() + count);
  origins_.resize(count);
  if (!request_.link_arcs.empty()) first_exits_.resize(count);
}

std::vector<Connector> Flood::connectors(const AxisTree& tree, double reach) {
  std::vector<Connector> ways = graph_.connectors(tree, reach);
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
  if (is_source(stop)) return tree_.start_of(stop - kFirstSource).place.point;
  return graph_.point(stop);
}

float Flood::priority(NodeId stop) const {
  const double ahead = rules_.goal && no_shortcut_ ? distance(point(stop), *rules_.goal) : 0;
  return label(stop).cost + static_cast<float>(ahead);
}

bool Flood::offer(NodeId stop, double cost, double effort, const Origin& origin) {
  Label& known = labels_[index_of(stop)];
  const auto total = static_cast<float>(this->cost(origin.from) + price(cost, effort));
  if (known.settled || total >= known.cost) return false;
  known = {total, static_cast<float>(this->effort(origin.from) + effort)};
  (is_source(stop) ? tree_.sources[stop - kFirstSource].origin : origins_[stop]) = origin;
  open_.emplace(priority(stop), stop);
  return true;
}

bool Flood::advance(double limit) {
  while (!open_.empty() && open_.top().first < limit) {
    const auto [queued_at, stop] = open_.top();
    open_.pop();
    Label& known = labels_[index_of(stop)];
    if (known.settled || queued_at != priority(stop)) continue;
    if (!is_source(stop) && rules_.admits && !rules_.admits(stop, known.effort)) {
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
    if (is_source(stop)) {
      depart(stop - kFirstSource);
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
  const float so_far = label(node).cost;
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

void Flood::expand(NodeId node) {
  const double rate = rules_.surcharge ? rules_.surcharge(node, point(node), effort(node)) : 0;
  if (is_node(node)) expand_graph(node, rate);
  graph_.visit_lane_moves(node, [&](NodeId to, std::uint32_t move, double size) {
    if (to >= origins_.size()) make_room();
    if (cost(node) + size >= cost(to)) return;
    offer(to, (1 + rate) * size + graph_.surcharge(node, move), size, {node, move});
  });
  if (first_exits_.empty()) return;
  for (std::uint32_t i = first_exits_[node]; i != 0; i = tree_.exits[i].next) {
    const SearchTree::Exit& exit = tree_.exits[i];
    const OffMeshArc& link_arc = request_.link_arcs[exit.link_arc];
    offer(kFirstSource + 1 + exit.link_arc, exit.cost + (1 + rate) * link_arc.cost,
          length_from(link_arc.from.place.point, exit) + link_arc.cost, {node, i});
  }
}

void Flood::depart(std::uint32_t source) {
  const NodeId stop = kFirstSource + source;
  departed_.push_back(stop);
  const AxisTree& around =
      departures_.emplace_back(agent_graph_.tree_at(tree_.start_of(source).place));
  tree_.sources[source].cost = label(stop).cost;
  std::vector<Connector>& ways = tree_.sources[source].connectors;
  ways = connectors(around, AgentGraph::kWideReach);
  for (std::uint32_t i = 0; i < ways.size(); ++i) {
    offer(ways[i].node, ways[i].cost, length_from(point(stop), ways[i]), {stop, i});
  }
  for (std::uint32_t i = 0; i < request_.link_arcs.size(); ++i) {
    const OffMeshArc& link_arc = request_.link_arcs[i];
    auto line = agent_graph_.direct(around, link_arc.from.place);
    const Origin origin{stop, static_cast<std::uint32_t>(tree_.direct_lines.size())};
    if (line && offer(kFirstSource + 1 + i, direct_cost(*line) + link_arc.cost,
                      length(*line) + link_arc.cost, origin)) {
      tree_.direct_lines.push_back(std::move(*line));
    }
  }
}

std::optional<Flood::Way> Flood::way_to(const Location& place, double limit) {
  const std::vector<Connector> ways =
      connectors(agent_graph_.tree_at(place), AgentGraph::kWideReach);
  std::optional<Way> best;
  const auto improves = [&](NodeId stop, std::uint32_t by, double rest_cost, double rest_length) {
    const double total = cost(stop) + price(rest_cost, rest_length);
    if (total >= limit) return false;
    limit = total;
    best = Way{total, effort(stop) + rest_length, {stop, by}};
    return true;
  };
  const auto try_node = [&](const Connector& way) {
    if (improves(way.node, tree_.exits.size(), way.cost, length_from(place.point, way))) {
      tree_.exits.push_back({way});
    }
  };
  const auto try_source = [&](std::size_t i) {
    auto line = agent_graph_.direct(departures_[i], place);
    if (line &&
        improves(departed_[i], tree_.direct_lines.size(), direct_cost(*line), length(*line))) {
      tree_.direct_lines.push_back(std::move(*line));
    }
  };

  for (const Connector& way : ways) {
    if (settled(way.node)) try_node(way);
  }
  for (std::size_t i = 0; i < departed_.size(); ++i) try_source(i);
  while (advance(limit)) {
    if (is_source(stops_.back())) {
      try_source(departed_.size() - 1);
    } else if (const auto way = std::ranges::find(ways, stops_.back(), &Connector::node);
               way != ways.end()) {
      try_node(*way);
    }
  }
  return best;
}

Route Flood::route(const Way& way, const Endpoint& end) {
  goal_ = end;
  return tree_.route_to_goal(0, way.arrival, static_cast<float>(way.cost));
}

}  // namespace skulk::tactics
