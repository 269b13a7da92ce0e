#pragma once

#include "core/debug/position.h"

#include <QColor>
#include <QFont>
#include <QImage>
#include <QStringList>

class QPainter;

namespace kernelscope {

constexpr QSizeF cardSize(224, 68);

/// A node's words, cut to fit its card.
struct CardText {
    QString title;
    QString name;
    /// Up to two lines on its weights, or on the functions that it calls.
    QStringList notes;
};

/// All that a node shows.
struct Card {
    CardText text;
    NodeState state = NodeState::Done;
    QColor tint;
    /// The whole card takes some of the tint, as it does in a heat map.
    bool washed = false;
    QImage thumbnail;
    /// Shown where there is no thumbnail: a scalar's value, or a dtype.
    QString value;
    /// On the top edge: its place in the order, and beside that, its iteration or its cost.
    QString badge;
    QString remark;
    bool hasBreakpoint = false;
    bool hasProblem = false;
};

/// Cuts words down to fit a card of that size.
CardText fitted(CardText text, QSizeF size);
CardText cardTextOf(const Model& model, NodeRef node);

/// "Conv2D + Relu" for a fused convolution; for most nodes, the op.
QString opTitle(const Node& node);

/// The fonts of a scene, whose sizes are in its own units.
struct SceneFonts {
    QFont title;
    QFont distantTitle;
    QFont body;
    QFont small;
};
const SceneFonts& sceneFonts();

/// The others are drawn faded.
constexpr bool hasRun(NodeState state) {
    return state == NodeState::Done || state == NodeState::Current || state == NodeState::Failed;
}

enum class Detail { Full, Title, Picture };

void paintCard(QPainter& painter, const QRectF& box, const Card& card, Detail detail);
/// A ring that stands `gap` away from a box, and can be seen however small the box is.
void paintRing(QPainter& painter, const QRectF& box, const QColor& ink, double gap);

QColor blend(const QColor& base, const QColor& other, double share);

} // namespace kernelscope
