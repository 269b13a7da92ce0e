#pragma once

#include "ui/graph/scene.h"

#include <QColor>

#include <map>

namespace kernelscope {

class Session;

enum class ColourBy { Kind, Order, Time, Flops, Memory, OwnError };

/// The colour of each box of a scene, by its op's kind or as a heat map.
class NodeColours {
public:
    explicit NodeColours(const Session& session) : session_(session) {}

    ColourBy by() const { return by_; }
    /// Measures afresh, as it must for another scene or another run. The scene may be null.
    void reset(ScenePtr scene, ColourBy by);
    /// For the next reset(). The scale reaches at least as far as the tolerance.
    void setErrors(std::map<NodeRef, double> errors, double tolerance);
    /// Takes in the steps that the trace has gained. A node's turns in a loop add up.
    void addNewSteps();

    QColor tint(int box) const;
    /// What the heat map measures of a box: "3.1 ms". Empty if there is nothing to say.
    QString amountOf(int box) const;

    /// For the legend.
    const std::vector<OpKind>& kinds() const { return kinds_; }
    double largest() const { return largest_; }
    QString format(double amount) const;
    /// The colour at a fraction of the way from nothing to largest().
    QColor heat(double fraction) const;

private:
    const Session& session_;
    ScenePtr scene_;
    ColourBy by_ = ColourBy::Kind;
    std::vector<OpKind> kinds_;
    std::vector<double> amounts_;
    double largest_ = 0;
    size_t stepsSeen_ = 0;
    std::map<NodeRef, double> errors_;
    double tolerance_ = 0;
};

} // namespace kernelscope
