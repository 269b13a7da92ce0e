#include "core/layout/layered_graph.h"

#include <algorithm>
#include <ranges>

namespace kernelscope::layered {
namespace {

/// Sorts the rows by a walk up from the outputs that takes operands in order. For a graph made of
/// chains and nested branches, this alone leaves no crossing.
void orderByOperands(LayeredGraph& layered) {
    const int vertexCount = static_cast<int>(layered.vertices.size());
    std::vector<bool> feeds(vertexCount);
    for (const Link& link : layered.links) {
        feeds[link.upper] = true;
    }
    std::vector<int> stack;
    for (int vertex = vertexCount - 1; vertex >= 0; --vertex) {
        if (!feeds[vertex]) {
            stack.push_back(vertex);
        }
    }
    std::vector<int> visit(vertexCount, -1);
    for (int clock = 0; !stack.empty();) {
        const int vertex = stack.back();
        stack.pop_back();
        if (visit[vertex] < 0) {
            visit[vertex] = clock++;
            for (const int link : std::views::reverse(layered.linksAbove[vertex])) {
                stack.push_back(layered.links[link].upper);
            }
        }
    }
    for (int row = 0; row < layered.rows.size(); ++row) {
        std::ranges::sort(layered.rows[row], {}, [&](int vertex) { return visit[vertex]; });
    }
}

/// Barycentre sweeps that know where along a box each operand arrives.
class Sweeper {
public:
    explicit Sweeper(LayeredGraph& layered)
        : layered_(layered), inlets_(layered.links.size()), columns_(layered.vertices.size()),
          pulls_(layered.vertices.size()) {
        for (int box = 0; box < layered.boxCount; ++box) {
            const int count = layered.linksAbove.count(box);
            for (int index = 0; count <= hubDegree && index < count; ++index) {
                inlets_[layered.linksAbove[box][index]] = ((index + 0.5) / count - 0.5) / 2;
            }
        }
    }

    /// Leaves the rows from `first` to `last` in the best order found, and gives its crossings.
    int64_t improve(int first, int last, int sweeps, const Cancelled& cancelled) {
        int64_t fewest = crossings(first, last);
        if (fewest == 0) {
            return 0;
        }
        const std::span<int> current = layered_.rows.range(first, last);
        std::vector<int> best(current.begin(), current.end());
        for (int sweep = 0; sweep < sweeps && fewest > 0 && !cancelled(); ++sweep) {
            for (int step = 0; step < last - first; ++step) {
                const bool down = sweep % 2 == 0;
                sortAcross(down ? first + step : last - 1 - step, down, sweep % 4 >= 2);
            }
            if (const int64_t count = crossings(first, last); count < fewest) {
                fewest = count;
                best.assign(current.begin(), current.end());
            }
        }
        std::ranges::copy(best, current.begin());
        return fewest;
    }

private:
    struct Pull {
        double sum = 0;
        int count = 0;
    };

    void numberColumns(int row) {
        int column = 0;
        for (const int vertex : layered_.rows[row]) {
            columns_[vertex] = column++;
        }
    }

    /// Sorts the row on one side of a gap by its neighbours on the other. Swapping those that tie
    /// shakes the order out of a rut.
    void sortAcross(int gap, bool down, bool swapTies) {
        const std::span<int> row = layered_.rows[down ? gap + 1 : gap];
        numberColumns(down ? gap : gap + 1);
        for (const int vertex : row) {
            pulls_[vertex] = {};
        }
        for (const int index : layered_.linksInGap[gap]) {
            const Link& link = layered_.links[index];
            Pull& pull = pulls_[down ? link.lower : link.upper];
            pull.sum += down ? columns_[link.upper] : columns_[link.lower] + inlets_[index];
            ++pull.count;
        }
        // A vertex with no neighbour there stays beside the one on its left.
        double key = -1;
        keyed_.clear();
        for (const int vertex : row) {
            if (layered_.passes(vertex, gap)) {
                key = columns_[vertex];
            } else if (pulls_[vertex].count > 0) {
                key = pulls_[vertex].sum / pulls_[vertex].count;
            }
            keyed_.emplace_back(key, static_cast<int>(keyed_.size()));
        }
        std::ranges::sort(keyed_, {}, [&](const auto& entry) {
            return std::pair(entry.first, swapTies ? -entry.second : entry.second);
        });
        scratch_.assign(row.begin(), row.end());
        std::ranges::transform(keyed_, row.begin(),
                               [&](const auto& entry) { return scratch_[entry.second]; });
    }

    int64_t crossings(int first, int last) {
        int64_t count = 0;
        for (int gap = first; gap < last; ++gap) {
            count += crossingsIn(gap);
        }
        return count;
    }

    /// Sorts the lines by their lower ends, and counts the inversions among their upper ends.
    int64_t crossingsIn(int gap) {
        keyed_.clear();
        numberColumns(gap);
        for (const int link : layered_.linksInGap[gap]) {
            keyed_.emplace_back(inlets_[link], columns_[layered_.links[link].upper]);
        }
        const std::span<const int> lowerRow = layered_.rows[gap + 1];
        for (int column = 0; column < std::ssize(lowerRow); ++column) {
            if (layered_.passes(lowerRow[column], gap)) {
                keyed_.emplace_back(column, columns_[lowerRow[column]]);
            }
        }
        numberColumns(gap + 1);
        for (int index = 0; index < layered_.linksInGap.count(gap); ++index) {
            keyed_[index].first += columns_[layered_.links[layered_.linksInGap[gap][index]].lower];
        }
        std::ranges::sort(keyed_);

        // A Fenwick tree of the upper ends so far, numbered from the right.
        const int width = layered_.rows.count(gap);
        scratch_.assign(width + 1, 0);
        int64_t count = 0;
        for (const auto& [lowerEnd, upperEnd] : keyed_) {
            for (int at = width - upperEnd - 1; at > 0; at -= at & -at) {
                count += scratch_[at];
            }
            for (int at = width - upperEnd; at <= width; at += at & -at) {
                ++scratch_[at];
            }
        }
        return count;
    }

    LayeredGraph& layered_;
    /// How far from the middle of its box each link arrives, in columns.
    std::vector<double> inlets_;
    std::vector<int> columns_;
    std::vector<Pull> pulls_;
    std::vector<std::pair<double, int>> keyed_;
    std::vector<int> scratch_;
};

} // namespace

int64_t order(LayeredGraph& layered, const Cancelled& cancelled) {
    orderByOperands(layered);

    const size_t size = layered.rows.itemCount() + layered.links.size() + 1;
    const int sweeps = static_cast<int>(std::clamp<size_t>(1'000'000 / size, 1, 24));
    Sweeper sweeper(layered);
    int64_t crossings = 0;
    // What lies between two rows of one vertex does not depend on the rest.
    for (int first = 0, row = 1; row < layered.rows.size(); ++row) {
        if (layered.rows.count(row) == 1 || row + 1 == layered.rows.size()) {
            crossings += sweeper.improve(first, row, sweeps, cancelled);
            first = row;
        }
    }
    return crossings;
}

} // namespace kernelscope::layered
