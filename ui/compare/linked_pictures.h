#pragma once

#include "core/compare/difference.h"
#include "ui/tensor/drawing.h"

#include <QWidget>

namespace kernelscope {

class TensorCard;

// What the Compare workspace and the kernel bench both need to show tensors side by side.

/// Fixes the pictures to the one range that holds each one's own. For any thread.
void shareRange(const std::vector<Picture*>& pictures);

/// From no difference to the largest, or for a signed one, about zero. For any thread.
Picture differencePicture(const Tensor& a, const Tensor& b, Metric metric, const View& view);

/// A zoom or a pan of one is followed by the others.
void linkZoom(const std::vector<TensorCard*>& cards);

/// Equal places for cards like `sample`, each with `footer` pixels free below it, in the rows and
/// columns that make the pictures largest.
std::vector<QRect> placesFor(const TensorCard& sample, int count, const QRect& room, int footer);

/// The colours of a picture, between the values at the two ends of its range.
class ScaleBar : public QWidget {
public:
    static constexpr int rowHeight = 22;

    using QWidget::QWidget;

    /// One without a fixed range leaves the bar blank.
    void setPicture(const Picture& picture);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<ValueRange> range_;
    ColourMap map_ = ColourMap::Grey;
};

} // namespace kernelscope
