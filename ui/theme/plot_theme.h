#pragma once

class QCustomPlot;

namespace kernelscope::theme {

/// Gives a plot's background, axes, grid and legend the window's colours and fonts, now and
/// whenever the mode changes. Colour what it plots on notifier()'s signal; a replot follows.
void stylePlot(QCustomPlot* plot);

} // namespace kernelscope::theme
