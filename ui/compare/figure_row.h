#pragma once

#include "core/compare/comparison.h"

#include <QWidget>

class QLabel;

namespace kernelscope {

/// How far the sides are apart at one node, by each measure.
class FigureRow : public QWidget {
public:
    FigureRow();

    void showErrors(const NodeComparison& node, double tolerance);
    /// None, if the tensors cannot be compared element by element.
    void showSimilarity(const std::optional<Similarity>& similarity);

private:
    std::vector<QLabel*> figures_;
};

} // namespace kernelscope
