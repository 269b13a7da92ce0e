#pragma once

#include "core/layout/layout.h"

/// The stages of layOut(), after Sugiyama: rank, add lanes, order, place, route.
namespace kernelscope::layered {

/// A box with more edges than this on one side is a hub, and they are bundled.
constexpr int hubDegree = 48;

/// An edge turned to point downwards. Both ends are -1 for a self-loop.
struct Arc {
    int upper = -1;
    int lower = -1;
};

struct Ranking {
    /// One for each edge.
    std::vector<Arc> arcs;
    Buckets arcsAbove;
    Buckets arcsBelow;
    std::vector<int> rowOfBox;
};

/// A box, or a lane: a vertical line that takes edges past the rows from `first` to `last`. Edges
/// from one port, or into one hub, share a lane, so a fan of long edges costs no more than one.
struct Vertex {
    int first = 0;
    int last = 0;
    /// Of a lane: its longest edge.
    int edge = -1;
};

/// Joins a vertex in the row `gap` to one in the row below.
struct Link {
    int upper = 0;
    int lower = 0;
    int gap = 0;
    int edge = 0;
};

struct LayeredGraph {
    /// The boxes, and then the lanes.
    std::vector<Vertex> vertices;
    int boxCount = 0;
    std::vector<Link> links;
    Buckets linksInGap;
    /// The links that end at each vertex, in the order of its operands.
    Buckets linksAbove;
    /// Each row's vertices, left to right. No two lanes ever swap sides.
    Buckets rows;

    /// For each edge. Its numbers are those of links, and of a vertex for the lane.
    std::vector<Route> routes;
    std::vector<Outlet> outlets;
    std::vector<int> outletOfEdge;

    bool isLane(int vertex) const { return vertex >= boxCount; }
    /// Whether a lane goes on from the row `gap` to the next.
    bool passes(int vertex, int gap) const {
        return vertices[vertex].first <= gap && vertices[vertex].last > gap;
    }
};

struct Placement {
    /// The centre of each vertex.
    std::vector<double> x;
    /// For each link, whether its ends are in line.
    std::vector<bool> straight;
};

Ranking rank(const LayoutGraph& graph);
LayeredGraph addLanes(const LayoutGraph& graph, const Ranking& ranking);
/// Sorts the rows, and returns how many crossings remain.
int64_t order(LayeredGraph& layered, const Cancelled& cancelled);
/// Chooses the links to draw vertically, none of which cross. The longest paths come first.
std::vector<bool> straighten(const LayeredGraph& layered);
Placement place(const LayoutGraph& graph, const LayeredGraph& layered, std::vector<bool> straight);
Layout route(const LayoutGraph& graph, const LayeredGraph& layered, const Placement& placement);

} // namespace kernelscope::layered
