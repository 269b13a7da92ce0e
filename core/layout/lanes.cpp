#include "core/layout/layered_graph.h"

#include <algorithm>
#include <limits>

namespace kernelscope::layered {
namespace {

/// The port of the outlet where edges that run upwards arrive.
constexpr int returnPort = std::numeric_limits<int>::min();

/// The long edges that may share one lane.
struct Bundle {
    Vertex lane{std::numeric_limits<int>::max(), -1};
    int edgeCount = 0;
    /// -1 if the lane is not drawn.
    int vertex = -1;
    /// The link that all of its edges share, at the port or the hub.
    int sharedLink = -1;

    int64_t length() const { return edgeCount == 0 ? 0 : lane.last - lane.first + 1; }
};

class LaneBuilder {
public:
    LaneBuilder(const LayoutGraph& graph, const Ranking& ranking)
        : graph_(graph), ranking_(ranking) {}

    LayeredGraph build() {
        layered_.boxCount = static_cast<int>(graph_.boxes.size());
        for (const int row : ranking_.rowOfBox) {
            layered_.vertices.push_back({row, row});
            rowCount_ = std::max(rowCount_, row + 1);
        }
        findOutlets();
        gatherBundles();
        addAffordableLanes();
        layered_.links.reserve(graph_.edges.size());
        layered_.routes.reserve(graph_.edges.size());
        for (int edge = 0; edge < std::ssize(graph_.edges); ++edge) {
            layered_.routes.push_back(linkUp(edge));
        }
        index();
        return std::move(layered_);
    }

private:
    bool runsUpwards(int edge) const { return ranking_.arcs[edge].upper == graph_.edges[edge].to; }
    int topRow(int edge) const { return ranking_.rowOfBox[ranking_.arcs[edge].upper]; }
    int bottomRow(int edge) const { return ranking_.rowOfBox[ranking_.arcs[edge].lower]; }

    bool joinsHubLane(int edge) const {
        const Arc& arc = ranking_.arcs[edge];
        return !runsUpwards(edge) && ranking_.arcsAbove.count(arc.lower) >
                                         std::max(hubDegree, ranking_.arcsBelow.count(arc.upper));
    }

    /// There is one for each box's inputs, and then one for each outlet.
    Bundle& bundleOf(int edge) {
        return bundles_[joinsHubLane(edge) ? ranking_.arcs[edge].lower
                                           : layered_.boxCount + layered_.outletOfEdge[edge]];
    }

    void findOutlets() {
        layered_.outletOfEdge.assign(graph_.edges.size(), -1);
        std::vector<std::pair<int, int>> portsAndEdges;
        for (int box = 0; box < layered_.boxCount; ++box) {
            portsAndEdges.clear();
            for (const int edge : ranking_.arcsBelow[box]) {
                portsAndEdges.emplace_back(runsUpwards(edge) ? returnPort : graph_.edges[edge].port,
                                           edge);
            }
            std::ranges::sort(portsAndEdges);
            std::vector<Outlet>& outlets = layered_.outlets;
            for (const auto& [port, edge] : portsAndEdges) {
                if (outlets.empty() || outlets.back().box != box || outlets.back().port != port) {
                    outlets.push_back({box, port});
                }
                layered_.outletOfEdge[edge] = static_cast<int>(outlets.size()) - 1;
            }
        }
    }

    void gatherBundles() {
        bundles_.resize(layered_.boxCount + layered_.outlets.size());
        for (int edge = 0; edge < std::ssize(graph_.edges); ++edge) {
            if (ranking_.arcs[edge].upper < 0 || bottomRow(edge) - topRow(edge) == 1) {
                continue;
            }
            Bundle& bundle = bundleOf(edge);
            ++bundle.edgeCount;
            // The edges of a bundle share one end, so the one that reaches furthest spans it.
            if (topRow(edge) + 1 < bundle.lane.first || bottomRow(edge) - 1 > bundle.lane.last) {
                bundle.lane = {topRow(edge) + 1, bottomRow(edge) - 1, edge};
            }
        }
    }

    /// Lanes can add up to the square of the graph's size, as where a backward pass reads all of
    /// the forward one. Past a linear budget, those that serve the fewest edges per row are cut.
    void addAffordableLanes() {
        std::vector<Bundle*> wanted;
        for (Bundle& bundle : bundles_) {
            if (bundle.edgeCount > 0) {
                wanted.push_back(&bundle);
            }
        }
        std::ranges::stable_sort(wanted, [](const Bundle* a, const Bundle* b) {
            return a->length() * b->edgeCount < b->length() * a->edgeCount;
        });
        int64_t budget = 50'000 + 4 * std::ssize(graph_.boxes) + 4 * std::ssize(graph_.edges);
        for (Bundle* bundle : wanted) {
            budget -= bundle->length();
            if (budget < 0) {
                break;
            }
            bundle->vertex = static_cast<int>(layered_.vertices.size());
            layered_.vertices.push_back(bundle->lane);
        }
    }

    int addLink(const Link& link) {
        layered_.links.push_back(link);
        return static_cast<int>(layered_.links.size()) - 1;
    }

    int addOnce(Bundle& bundle, const Link& link) {
        if (bundle.sharedLink < 0) {
            bundle.sharedLink = addLink(link);
        }
        return bundle.sharedLink;
    }

    Route linkUp(int edge) {
        const Arc& arc = ranking_.arcs[edge];
        if (arc.upper < 0) {
            return {.cut = true};
        }
        Route route{.upwards = runsUpwards(edge)};
        if (bottomRow(edge) - topRow(edge) == 1) {
            route.first = route.last = addLink({arc.upper, arc.lower, topRow(edge), edge});
            return route;
        }
        Bundle& bundle = bundleOf(edge);
        route.lane = bundle.vertex;
        route.cut = bundle.vertex < 0;
        if (!route.cut) {
            const Link entry{arc.upper, route.lane, topRow(edge), edge};
            const Link exit{route.lane, arc.lower, bottomRow(edge) - 1, edge};
            route.first = joinsHubLane(edge) ? addLink(entry) : addOnce(bundle, entry);
            route.last = joinsHubLane(edge) ? addOnce(bundle, exit) : addLink(exit);
        }
        return route;
    }

    void index() {
        const std::vector<Vertex>& vertices = layered_.vertices;
        layered_.linksInGap = Buckets::of(layered_.links, &Link::gap, rowCount_);
        layered_.linksAbove = Buckets::of(layered_.links, &Link::lower, vertices.size());
        layered_.rows = Buckets(rowCount_, [&](auto add) {
            for (int vertex = 0; vertex < std::ssize(vertices); ++vertex) {
                for (int row = vertices[vertex].first; row <= vertices[vertex].last; ++row) {
                    add(row, vertex);
                }
            }
        });
    }

    const LayoutGraph& graph_;
    const Ranking& ranking_;
    LayeredGraph layered_;
    std::vector<Bundle> bundles_;
    int rowCount_ = 0;
};

} // namespace

LayeredGraph addLanes(const LayoutGraph& graph, const Ranking& ranking) {
    return LaneBuilder(graph, ranking).build();
}

} // namespace kernelscope::layered
