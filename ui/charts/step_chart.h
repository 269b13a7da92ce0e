#pragma once

#include <QWidget>

#include <functional>

class QCPBars;
class QCPGraph;
class QCPItemStraightLine;
class QCustomPlot;

namespace kernelscope {

class Session;

/// An amount for each listed step of the run. Its cursor is the session's position, and dragging
/// it or pressing the arrow keys moves that.
class StepChart : public QWidget {
    Q_OBJECT

public:
    enum class Style { Bars, Area };

    struct Series {
        std::vector<double> amounts;
        /// The places of steps that get a mark above them.
        std::vector<int> marks;
        std::function<QString(double)> format;
        /// Ticks fall on multiples of a power of two, as suits bytes.
        bool binary = false;
    };

    StepChart(Session& session, Style style);

    void setSeries(Series series);
    void showPosition();
    /// Where a place among the listed steps is, in this widget.
    QPoint pixelOf(int place) const;

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void recolour();
    void plotAmounts(int stride);
    void plotMarks(int stride, double height);
    int placeAt(QPointF pixel) const;
    int currentPlace() const;
    void goTo(int place);

    Session& session_;
    QCustomPlot* plot_;
    /// One of these two, by the style.
    QCPBars* bars_ = nullptr;
    QCPGraph* area_ = nullptr;
    QCPGraph* marks_;
    QCPItemStraightLine* cursor_;
    Series series_;
};

} // namespace kernelscope
