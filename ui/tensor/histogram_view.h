#pragma once

#include "core/picture/colouring.h"
#include "core/tensor/statistics.h"

#include <QWidget>

class QCPBars;
class QCPItemStraightLine;
class QCustomPlot;

namespace kernelscope {

/// How a tensor's values are spread, with a handle at each end of the colour range and the colour
/// map between them. Heights are square roots, so that a spike at zero does not flatten the rest.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    explicit HistogramView(QWidget* parent = nullptr);

    /// An empty one shows nothing.
    void setHistogram(Histogram histogram);
    /// No map stands for red, green and blue.
    void setColours(ValueRange range, std::optional<ColourMap> map);

    ValueRange range() const { return range_; }
    /// Where a value lies, in pixels from the left.
    double positionOf(double value) const;

signals:
    void rangeDragged(kernelscope::ValueRange range);
    /// By a double click or Home.
    void rangeReset();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fitDomain();
    void replot();
    void moveHandleTo(double position);

    QCustomPlot* plot_;
    QCPBars* bars_;
    std::array<QCPItemStraightLine*, 2> handles_{};

    Histogram histogram_;
    ValueRange range_;
    /// The values at the two edges. It holds still while a handle moves.
    ValueRange domain_;
    std::optional<ColourMap> map_;
    bool movingHigh_ = true;
};

} // namespace kernelscope
