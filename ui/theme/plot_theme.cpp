#include "ui/theme/plot_theme.h"

#include "ui/theme/theme.h"

#include <qcustomplot.h>

namespace kernelscope::theme {
namespace {

void styleAxis(QCPAxis* axis) {
    const QPen line(colour(Role::Border));
    axis->setBasePen(line);
    axis->setTickPen(line);
    axis->setTickLength(0, 3);
    axis->setSubTicks(false);
    axis->setTickLabelColor(colour(Role::MutedText));
    axis->setTickLabelFont(font(Font::Small));
    axis->setLabelColor(colour(Role::MutedText));
    axis->setLabelFont(font(Font::Small));
    axis->grid()->setPen(QPen(colour(Role::Border), 0, Qt::DotLine));
    axis->grid()->setZeroLinePen(Qt::NoPen);
}

void restyle(QCustomPlot* plot) {
    plot->setBackground(colour(Role::Panel));
    for (const QCPAxisRect* rect : plot->axisRects()) {
        for (QCPAxis* axis : rect->axes()) {
            styleAxis(axis);
        }
    }
    plot->legend->setBrush(Qt::NoBrush);
    plot->legend->setBorderPen(Qt::NoPen);
    plot->legend->setTextColor(colour(Role::MutedText));
    plot->legend->setFont(font(Font::Small));
    plot->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace

void stylePlot(QCustomPlot* plot) {
    restyle(plot);
    QObject::connect(notifier(), &Notifier::changed, plot, [plot] { restyle(plot); });
}

} // namespace kernelscope::theme
