#include "ui/charts/step_chart.h"

#include "ui/charts/step_table.h"
#include "ui/session/run_controller.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/plot_theme.h"
#include "ui/theme/widgets.h"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

using theme::colour;
using theme::Role;

/// Beyond this, each bar stands for several steps, and is as tall as the tallest.
constexpr int barLimit = 500;
/// Above the tallest bar, for the marks.
constexpr double headroom = 1.16;

class UnitTicker : public QCPAxisTicker {
public:
    UnitTicker(std::function<QString(double)> format, bool binary, double leastStep)
        : format_(std::move(format)), binary_(binary), leastStep_(leastStep) {
        setTickCount(3);
    }

protected:
    double getTickStep(const QCPRange& range) override {
        const double rough = range.size() / (tickCount() + 1);
        const double decade = std::pow(10, std::floor(std::log10(rough)));
        const double decimal = decade * (rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
        return std::max(leastStep_, binary_ ? std::exp2(std::ceil(std::log2(rough))) : decimal);
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*formatChar*/,
                         int /*precision*/) override {
        return tick == 0 ? "0" : format_(tick);
    }

private:
    std::function<QString(double)> format_;
    bool binary_;
    double leastStep_;
};

} // namespace

StepChart::StepChart(Session& session, Style style)
    : session_(session), plot_(new QCustomPlot), marks_(plot_->addGraph()),
      cursor_(new QCPItemStraightLine(plot_)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plot_);
    setMinimumSize(200, 70);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::SizeHorCursor);
    setAccessibleName("Steps of the run");
    plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->axisRect()->setMinimumMargins({theme::margin, 2, theme::margin, 2});
    plot_->xAxis->grid()->setVisible(false);
    const auto steps = QSharedPointer<UnitTicker>::create(
        [](double place) { return formatCount(std::lround(place)); }, false, 1);
    steps->setTickCount(7);
    plot_->xAxis->setTicker(steps);

    if (style == Style::Bars) {
        bars_ = new QCPBars(plot_->xAxis, plot_->yAxis);
        bars_->setPen(Qt::NoPen);
    } else {
        area_ = plot_->addGraph();
        area_->setLineStyle(QCPGraph::lsStepLeft);
    }
    marks_->setLineStyle(QCPGraph::lsNone);
    // A layer with its own buffer, so that a step does not draw the bars again.
    cursor_->setLayer("overlay");

    recolour();
    connect(theme::notifier(), &theme::Notifier::changed, this, &StepChart::recolour);
    theme::stylePlot(plot_);
}

void StepChart::recolour() {
    if (bars_) {
        bars_->setBrush(colour(Role::Chart));
    } else {
        QColor fill = colour(Role::Chart);
        area_->setPen(QPen(fill, 1));
        fill.setAlpha(90);
        area_->setBrush(fill);
    }
    marks_->setScatterStyle(
        {QCPScatterStyle::ssDiamond, colour(Role::Warning), colour(Role::Warning), 6});
    cursor_->setPen(QPen(colour(Role::Current), 2));
}

void StepChart::setSeries(Series series) {
    series_ = std::move(series);
    const int count = static_cast<int>(series_.amounts.size());
    const int stride = std::max(1, (count + barLimit - 1) / barLimit);
    const double tallest = count > 0 ? std::ranges::max(series_.amounts) : 0;
    const double top = (tallest > 0 ? tallest : 1) * headroom;
    plotAmounts(stride);
    plotMarks(stride, top * 0.94);

    const auto upcoming = std::ssize(session_.controller().history().upcoming());
    plot_->xAxis->setRange(0.4, static_cast<double>(count + upcoming) + 0.6);
    plot_->yAxis->setRange(0, top);
    plot_->yAxis->setTicker(QSharedPointer<UnitTicker>::create(
        series_.format, series_.binary, series_.binary || tallest == 0 ? 1 : 0));
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void StepChart::plotAmounts(int stride) {
    const std::span<const double> amounts = series_.amounts;
    QVector<double> keys;
    QVector<double> values;
    for (size_t first = 0; first < amounts.size(); first += stride) {
        const size_t length = std::min<size_t>(stride, amounts.size() - first);
        keys << static_cast<double>(first) + 0.5 + (bars_ ? stride / 2.0 : 0);
        values << std::ranges::max(amounts.subspan(first, length));
    }
    if (bars_) {
        bars_->setWidth(keys.size() > barLimit / 2 ? stride : 0.76);
        bars_->setData(keys, values, true);
        return;
    }
    area_->setData(keys, values, true);
    if (!values.isEmpty()) {
        area_->addData(static_cast<double>(amounts.size()) + 0.5, values.back());
    }
}

void StepChart::plotMarks(int stride, double height) {
    QVector<double> keys;
    for (const int place : series_.marks) {
        if (keys.isEmpty() || place + 1 >= keys.back() + stride) {
            keys << place + 1;
        }
    }
    marks_->setData(keys, QVector<double>(keys.size(), height), true);
}

void StepChart::showPosition() {
    const int place = currentPlace();
    cursor_->setVisible(place >= 0);
    cursor_->point1->setCoords(place + 1, 0);
    cursor_->point2->setCoords(place + 1, 1);
    cursor_->layer()->replot();
}

QPoint StepChart::pixelOf(int place) const {
    return {qRound(plot_->xAxis->coordToPixel(place + 1)), plot_->axisRect()->center().y()};
}

int StepChart::placeAt(QPointF pixel) const {
    return qRound(plot_->xAxis->pixelToCoord(pixel.x())) - 1;
}

int StepChart::currentPlace() const {
    return session_.controller().history().listedThrough(session_.position().step) - 1;
}

void StepChart::goTo(int place) {
    const std::vector<int>& listed = session_.controller().history().listed();
    if (!listed.empty()) {
        const int step = listed[std::clamp<int64_t>(place, 0, std::ssize(listed) - 1)];
        if (step != session_.position().step) {
            session_.goTo({step});
        }
    }
}

bool StepChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const int place = placeAt(help->pos());
    const std::vector<int>& listed = session_.controller().history().listed();
    QString text;
    if (place >= 0 && place < std::min(std::ssize(listed), std::ssize(series_.amounts))) {
        text = stepName(session_, *session_.trace()[listed[place]]) + '\n' +
               series_.format(series_.amounts[place]);
    }
    QToolTip::showText(help->globalPos(), theme::plainToolTip(text), this);
    return true;
}

void StepChart::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void StepChart::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() == Qt::LeftButton) {
        goTo(placeAt(event->position()));
    }
}

void StepChart::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Left:
        return goTo(currentPlace() - 1);
    case Qt::Key_Right:
        return goTo(currentPlace() + 1);
    case Qt::Key_Home:
        return goTo(0);
    case Qt::Key_End:
        return goTo(std::numeric_limits<int>::max());
    default:
        QWidget::keyPressEvent(event);
    }
}

} // namespace kernelscope
