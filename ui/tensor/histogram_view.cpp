#include "ui/tensor/histogram_view.h"

#include "ui/theme/format.h"
#include "ui/theme/plot_theme.h"
#include "ui/theme/widgets.h"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

using theme::Role;

constexpr int inset = 4;
constexpr int legendHeight = 6;
constexpr int labelHeight = 15;
constexpr int footHeight = legendHeight + labelHeight + 2;

} // namespace

HistogramView::HistogramView(QWidget* parent)
    : QWidget(parent), plot_(new QCustomPlot(this)),
      bars_(new QCPBars(plot_->xAxis, plot_->yAxis)) {
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::SizeHorCursor);
    setAccessibleName("Histogram and colour range");
    setToolTip(
        theme::plainToolTip("Drag a handle to set the colour range; double-click to reset it\n"
                            "Left and Right move a handle, Up and Down choose which, Home resets"));

    plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->xAxis->setVisible(false);
    plot_->yAxis->setVisible(false);
    plot_->xAxis->setRange(0, 1);
    plot_->yAxis->setRange(0, 1);
    plot_->axisRect()->setAutoMargins(QCP::msNone);
    plot_->axisRect()->setMargins({inset, 0, inset, 0});
    plot_->axisRect()->setMinimumSize(0, 0);
    bars_->setPen(Qt::NoPen);
    bars_->setAntialiased(false);
    for (QCPItemStraightLine*& handle : handles_) {
        handle = new QCPItemStraightLine(plot_);
        handle->setClipToAxisRect(false);
    }
    theme::stylePlot(plot_);
    connect(theme::notifier(), &theme::Notifier::changed, this, &HistogramView::replot);
}

void HistogramView::setHistogram(Histogram histogram) {
    histogram_ = std::move(histogram);
    fitDomain();
    replot();
}

void HistogramView::setColours(ValueRange range, std::optional<ColourMap> map) {
    map_ = map;
    if (std::exchange(range_, range) != range) {
        fitDomain();
    }
    replot();
}

void HistogramView::fitDomain() {
    domain_ = range_;
    if (!histogram_.counts.empty()) {
        domain_ = {std::min(range_.low, histogram_.low), std::max(range_.high, histogram_.high)};
    }
}

double HistogramView::positionOf(double value) const {
    return inset + domain_.fractionOf(value) * (width() - 2 * inset);
}

// The plot's axes run from 0 to 1, since it cannot take every range that a tensor can have.
void HistogramView::replot() {
    const auto bins = static_cast<double>(histogram_.counts.size());
    const double left = domain_.fractionOf(histogram_.low);
    const double binWidth = (domain_.fractionOf(histogram_.high) - left) / std::max(bins, 1.0);
    const int64_t tallest = bins > 0 ? std::ranges::max(histogram_.counts) : 0;
    const double onePixel = 1.0 / std::max(plot_->width(), 1);
    QVector<double> keys;
    QVector<double> heights;
    for (int bin = 0; bin < bins; ++bin) {
        if (const int64_t count = histogram_.counts[bin]; count > 0) {
            keys << left + (bin + 0.5) * binWidth;
            heights << std::max(std::sqrt(static_cast<double>(count) / tallest), 0.05);
        }
    }
    bars_->setData(keys, heights, true);
    bars_->setWidth(std::max(binWidth - onePixel, 1.5 * onePixel));
    bars_->setBrush(theme::colour(Role::Chart));
    for (const bool high : {false, true}) {
        QCPItemStraightLine* handle = handles_[high ? 1 : 0];
        const double key = domain_.fractionOf(high ? range_.high : range_.low);
        handle->point1->setCoords(key, 0);
        handle->point2->setCoords(key, 1);
        handle->setPen(QPen(theme::colour(Role::Current), 2));
    }
    plot_->replot(QCustomPlot::rpQueuedRefresh);
    update();
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const double top = height() - footHeight + 2;
    const double low = positionOf(range_.low);
    const double high = positionOf(range_.high);
    const ColourTable& table = colourTable(map_.value_or(ColourMap::Grey));
    QLinearGradient legend(low, 0, std::max(high, low + 1), 0);
    for (size_t level = 0; level < table.size(); level += 15) {
        legend.setColorAt(static_cast<double>(level) / 255, table[level]);
    }
    painter.fillRect(QRectF(inset, top, width() - 2 * inset, legendHeight), legend);

    painter.setRenderHint(QPainter::Antialiasing);
    for (const bool isHigh : {false, true}) {
        const bool active = hasFocus() && isHigh == movingHigh_;
        painter.setPen(active ? QPen(theme::colour(Role::Text)) : Qt::NoPen);
        painter.setBrush(theme::colour(Role::Current));
        painter.drawRoundedRect(QRectF((isHigh ? high : low) - 3.5, top - 2, 7, legendHeight + 4),
                                2, 2);
    }

    painter.setFont(theme::font(theme::Font::Small));
    painter.setPen(theme::colour(Role::MutedText));
    const QString lowText = formatNumber(range_.low);
    const QString highText = formatNumber(range_.high);
    const double lowWidth = painter.fontMetrics().horizontalAdvance(lowText);
    const double highWidth = painter.fontMetrics().horizontalAdvance(highText);
    const double lowLeft =
        std::max(0.0, std::min(low - lowWidth / 2, width() - lowWidth - highWidth - 8));
    const double highLeft =
        std::max(lowLeft + lowWidth + 8, std::min(high - highWidth / 2, width() - highWidth));
    painter.drawText(QPointF(lowLeft, height() - 2), lowText);
    painter.drawText(QPointF(highLeft, height() - 2), highText);
}

void HistogramView::resizeEvent(QResizeEvent* /*event*/) {
    plot_->setGeometry(0, 0, std::max(width(), 1), std::max(height() - footHeight, 1));
    replot();
}

void HistogramView::moveHandleTo(double position) {
    const double fraction = std::clamp((position - inset) / (width() - 2 * inset), 0.0, 1.0);
    ValueRange next = range_;
    (movingHigh_ ? next.high : next.low) = std::lerp(domain_.low, domain_.high, fraction);
    if (next.low < next.high) {
        range_ = next;
        replot();
        emit rangeDragged(range_);
    }
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
    movingHigh_ = event->position().x() > (positionOf(range_.low) + positionOf(range_.high)) / 2;
    update();
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
    moveHandleTo(event->position().x());
}

void HistogramView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    emit rangeReset();
}

void HistogramView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        const double step = width() / (key == Qt::Key_Left ? -50.0 : 50.0);
        moveHandleTo(positionOf(movingHigh_ ? range_.high : range_.low) + step);
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        movingHigh_ = key == Qt::Key_Up;
        update();
    } else if (key == Qt::Key_Home) {
        emit rangeReset();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace kernelscope
