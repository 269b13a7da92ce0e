#include "ui/compare/error_chart.h"

#include "ui/compare/comparer.h"
#include "ui/theme/format.h"
#include "ui/theme/plot_theme.h"
#include "ui/theme/widgets.h"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

using theme::colour;
using theme::Role;

// Heights are powers of ten, with a place below them for none and one above for what has no size.
constexpr double zeroHeight = -9;
constexpr double boundlessHeight = 2;

/// Beyond this, each point is the worst of several nodes.
constexpr size_t mostPoints = 1000;

double heightOf(double error) {
    return std::isinf(error) ? boundlessHeight
           : error > 0       ? std::max(std::log10(error), zeroHeight + 0.5)
                             : zeroHeight;
}

QSharedPointer<QCPAxisTicker> heightTicker() {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    ticker->setTicks({zeroHeight, -6, -3, 0, boundlessHeight}, {"0", "1e−6", "1e−3", "1", "∞"});
    return ticker;
}

} // namespace

ErrorChart::ErrorChart(Comparer& comparer)
    : comparer_(comparer),
      empty_(theme::emptyState("A comparison plots each node's own error here, beside the error "
                               "that has built up along the order.")) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(empty_);
    setMinimumHeight(80);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName("Errors along the order");
    connect(&comparer, &Comparer::changed, this, &LazyPanel::invalidate);
    connect(&comparer, &Comparer::shownChanged, this, &ErrorChart::moveCursor);
}

void ErrorChart::makePlot() {
    plot_ = new QCustomPlot;
    layout()->addWidget(plot_);
    plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->axisRect()->setMinimumMargins({theme::margin, theme::spacing, theme::spacing, 2});
    plot_->xAxis->grid()->setVisible(false);
    const auto places = QSharedPointer<QCPAxisTickerFixed>::create();
    places->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    plot_->xAxis->setTicker(places);
    plot_->yAxis->setTicker(heightTicker());

    const auto addGraph = [this](const QString& name, QCPGraph::LineStyle style) {
        QCPGraph* graph = plot_->addGraph();
        graph->setName(name);
        graph->setLineStyle(style);
        return graph;
    };
    accumulated_ = addGraph("Accumulated error", QCPGraph::lsLine);
    own_ = addGraph("Own error", QCPGraph::lsNone);
    past_ = addGraph("Own, past the tolerance", QCPGraph::lsNone);
    tolerance_ = addGraph("Tolerance", QCPGraph::lsLine);
    cursor_ = new QCPItemStraightLine(plot_);
    // A layer with its own buffer, so that a step does not draw the curves again.
    cursor_->setLayer("overlay");

    // Beside the curves, so that it covers none of them.
    plot_->legend->setVisible(true);
    plot_->legend->setIconSize(20, 12);
    plot_->legend->setRowSpacing(0);
    plot_->plotLayout()->addElement(0, 1, plot_->legend);
    plot_->plotLayout()->setColumnStretchFactor(1, 0.001);
    plot_->legend->setMargins({0, 4, theme::margin, 20});

    recolour();
    connect(theme::notifier(), &theme::Notifier::changed, this, &ErrorChart::recolour);
    theme::stylePlot(plot_);
}

void ErrorChart::recolour() {
    accumulated_->setPen(QPen(colour(Role::Warning), 1));
    own_->setScatterStyle({QCPScatterStyle::ssDisc, colour(Role::Chart), 4});
    past_->setScatterStyle(
        {QCPScatterStyle::ssDiamond, colour(Role::Error), colour(Role::Error), 8});
    tolerance_->setPen(QPen(colour(Role::MutedText), 1, Qt::DashLine));
    cursor_->setPen(QPen(colour(Role::Selection), 2));
}

void ErrorChart::refresh() {
    const bool hasPlot = comparer_.state() != Comparer::State::Empty;
    if (hasPlot && plot_ == nullptr) {
        makePlot();
    }
    empty_->setVisible(!hasPlot);
    if (plot_ == nullptr) {
        return;
    }
    plot_->setVisible(hasPlot);
    plotNodes();
}

void ErrorChart::plotNodes() {
    QVector<QCPGraphData> accumulated;
    QVector<QCPGraphData> own;
    QVector<QCPGraphData> past;
    const std::span nodes(comparer_.nodes());
    const size_t stride = nodes.size() / mostPoints + 1;
    double largest = comparer_.tolerance();
    for (size_t first = 0; first < nodes.size(); first += stride) {
        const auto some = nodes.subspan(first, std::min(stride, nodes.size() - first));
        const auto worstPoint = [&](Difference NodeComparison::*measure) {
            const auto worst = std::ranges::max_element(
                some, {}, [measure](const NodeComparison& node) { return (node.*measure).error; });
            const Difference& difference = (*worst).*measure;
            largest = std::max(largest, difference.error);
            return std::pair(QCPGraphData(worst - nodes.begin() + 1, heightOf(difference.error)),
                             comparer_.isPastTolerance(difference));
        };
        accumulated << worstPoint(&NodeComparison::accumulated).first;
        const auto [point, isPast] = worstPoint(&NodeComparison::own);
        (isPast ? past : own) << point;
    }
    accumulated_->data()->set(accumulated, true);
    own_->data()->set(own, true);
    past_->data()->set(past, true);

    const auto count = static_cast<double>(nodes.size());
    const bool underway = comparer_.state() == Comparer::State::Running;
    const double last =
        std::max(underway ? count / std::max(comparer_.progress(), 0.01) : count, 1.0);
    const double height = heightOf(comparer_.tolerance());
    tolerance_->setData({0.5, last + 0.5}, {height, height}, true);
    plot_->xAxis->setRange(0.5, last + 0.5);
    plot_->yAxis->setRange(zeroHeight - 0.4, std::max(heightOf(largest), -6.0) + 0.8);
    moveCursor();
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void ErrorChart::moveCursor() {
    if (plot_ != nullptr) {
        const double place = static_cast<double>(comparer_.shown().value_or(0)) + 1;
        cursor_->setVisible(comparer_.shown().has_value());
        cursor_->point1->setCoords(place, 0);
        cursor_->point2->setCoords(place, 1);
        cursor_->layer()->replot();
    }
}

QPoint ErrorChart::pixelOf(size_t index) const {
    return {qRound(plot_->xAxis->coordToPixel(static_cast<double>(index) + 1)),
            plot_->axisRect()->center().y()};
}

size_t ErrorChart::indexAt(QPointF pixel) const {
    const int64_t place = std::llround(plot_->xAxis->pixelToCoord(pixel.x()));
    return std::clamp<int64_t>(place, 1, std::ssize(comparer_.nodes())) - 1;
}

bool ErrorChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || comparer_.nodes().empty()) {
        return LazyPanel::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const NodeComparison& node = comparer_.nodes()[indexAt(help->pos())];
    const QString text =
        QString("%1\nown %2, accumulated %3")
            .arg(titleOf(node), formatDifference(node.own), formatDifference(node.accumulated));
    QToolTip::showText(help->globalPos(), theme::plainToolTip(text), this);
    return true;
}

void ErrorChart::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void ErrorChart::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() == Qt::LeftButton && !comparer_.nodes().empty()) {
        comparer_.show(indexAt(event->position()));
    }
}

void ErrorChart::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        comparer_.step(event->key() == Qt::Key_Left ? -1 : 1);
    } else {
        LazyPanel::keyPressEvent(event);
    }
}

} // namespace kernelscope
