#pragma once

#include "core/debug/position.h"

#include <QCache>
#include <QImage>
#include <QObject>

namespace kernelscope {

class Comparer;
class GraphPanel;

/// Shows a comparison in the graph: each node's own error, and a thumbnail of side B's tensor.
class GraphMarks : public QObject {
public:
    GraphMarks(Comparer& comparer, GraphPanel& graph);

private:
    void update();
    /// Null until it is made, which asking starts.
    QImage thumbnailOf(NodeRef node);

    Comparer& comparer_;
    GraphPanel& graph_;
    /// Of a node that ran several times, the turn with the largest own error.
    std::map<NodeRef, size_t> turns_;
    QCache<size_t, QImage> thumbnails_;
    /// Tells a thumbnail that arrives late from those of the present comparison.
    int generation_ = 0;
};

} // namespace kernelscope
