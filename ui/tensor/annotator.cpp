#include "ui/tensor/annotator.h"

#include "ui/tensor/element_text.h"
#include "ui/theme/format.h"
#include "ui/theme/theme.h"

#include <QPainter>
#include <QSet>

#include <cmath>

namespace kernelscope {
namespace {

using theme::Role;

constexpr double lineHeight = 13;
constexpr double narrowestNumberedCell = 40;
/// Marks and badges lie on pictures, whose colours do not follow the theme.
constexpr QColor shade(12, 14, 20, 190);

QFont numberFont(double cellWidth) {
    QFont font = theme::font(theme::Font::Small);
    font.setPixelSize(cellWidth < 60 ? 10 : 12);
    return font;
}

QRectF atLeast(QRectF rect, double side) {
    const QPointF centre = rect.center();
    rect.setSize(rect.size().expandedTo({side, side}));
    rect.moveCenter(centre);
    return rect;
}

/// 1, 2, 5, 10, 20 and so on.
int64_t roundStepAbove(double least) {
    for (int64_t power = 1;; power *= 10) {
        for (const int64_t step : {power, 2 * power, 5 * power}) {
            if (static_cast<double>(step) >= least) {
                return step;
            }
        }
    }
}

} // namespace

bool Annotator::showsNumbers(const Arrangement& arrangement, const Viewport& viewport) {
    const QSizeF cell = viewport.cellSize();
    return cell.width() >= narrowestNumberedCell &&
           cell.height() >= (arrangement.isColoured() ? 3.2 : 1.2) * lineHeight;
}

void Annotator::paintNumbers() {
    if (!showsNumbers(arrangement_, viewport_)) {
        return;
    }
    const double width = viewport_.cellSize().width();
    const int digits = width < 52 ? 2 : width < 72 ? 3 : width < 110 ? 4 : 7;
    painter_.setFont(numberFont(width));
    for (const int64_t tile : tilesWithin(arrangement_, visibleCells())) {
        const QRectF whole = arrangement_.tileRect(tile);
        const QRectF part = whole & visibleCells();
        if (part.isEmpty()) {
            continue;
        }
        const QRectF local = part.translated(-whole.topLeft());
        const auto lastRow = std::min<int64_t>(local.bottom(), arrangement_.down().cells - 1);
        const auto lastColumn = std::min<int64_t>(local.right(), arrangement_.across().cells - 1);
        for (auto row = static_cast<int64_t>(local.top()); row <= lastRow; ++row) {
            for (auto column = static_cast<int64_t>(local.left()); column <= lastColumn; ++column) {
                const int64_t index = arrangement_.indexOf({tile, row, column});
                paintNumber(viewport_.toScreen(*arrangement_.rectOf(index)), index, digits);
            }
        }
    }
}

void Annotator::paintNumber(const QRectF& cell, int64_t index, int digits) {
    if (arrangement_.view().mode == View::Mode::Bars) {
        const double value = std::fmax(drawing_.tensor.number(index), 0);
        const double top =
            cell.bottom() - drawing_.colouring.range.fractionOf(value) * cell.height();
        painter_.setPen(theme::colour(Role::Text));
        painter_.drawText(QRectF(cell.left(), top - 16, cell.width(), 16), Qt::AlignCenter,
                          elementText(drawing_.tensor, index, digits));
        return;
    }
    // The drawing may be of an earlier zoom, and then cover other cells.
    const QRectF drawn = viewport_.toScreen(drawing_.area);
    const QPointF inside = (cell & viewport_.frame()).center() - drawn.topLeft();
    const QPoint pixel(inside.x() / drawn.width() * drawing_.image.width(),
                       inside.y() / drawn.height() * drawing_.image.height());
    if (!drawing_.image.valid(pixel)) {
        return;
    }
    painter_.setPen(QColor(128, 128, 128, 50));
    painter_.drawLine(cell.topLeft(), cell.topRight());
    painter_.drawLine(cell.topLeft(), cell.bottomLeft());

    const bool onLight = qGray(drawing_.image.pixel(pixel)) > 132;
    painter_.setPen(onLight ? QColor(10, 12, 16) : QColor(245, 247, 250));
    const int lines = arrangement_.isColoured() ? 3 : 1;
    const double pitch = std::min(cell.height() / 3, 2 * lineHeight);
    for (int line = 0; line < lines; ++line) {
        const int64_t element = index + line * arrangement_.colourStride();
        painter_.drawText(cell.translated(0, (line - (lines - 1) / 2.0) * pitch), Qt::AlignCenter,
                          elementText(drawing_.tensor, element, digits));
    }
}

void Annotator::paintBadge(QPointF topLeft, const QString& text) {
    const QFontMetricsF metrics(painter_.font());
    const QRectF badge(topLeft, QSizeF(metrics.horizontalAdvance(text) + 9, metrics.height() + 1));
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(shade);
    painter_.drawRoundedRect(badge, 3, 3);
    painter_.setPen(QColor(235, 238, 244));
    painter_.drawText(badge, Qt::AlignCenter, text);
}

void Annotator::paintTileNumbers() {
    const QSizeF size = viewport_.toScreen(arrangement_.tileRect(0)).size();
    if (arrangement_.tileCount() < 2 || std::min(size.width(), size.height()) < 56) {
        return;
    }
    painter_.setFont(numberFont(0));
    for (const int64_t tile : tilesWithin(arrangement_, visibleCells())) {
        const QRectF rect = viewport_.toScreen(arrangement_.tileRect(tile)) & viewport_.frame();
        if (rect.width() > 36 && rect.height() > 24) {
            paintBadge(rect.topLeft() + QPointF(3, 3), arrangement_.tileName(tile));
        }
    }
}

void Annotator::paintBarAxes() {
    const QRectF bars = viewport_.covered();
    const ValueRange& range = drawing_.colouring.range;
    painter_.setFont(theme::font(theme::Font::Small));
    const auto yOf = [&](double value) {
        return bars.bottom() - range.fractionOf(value) * bars.height();
    };
    for (const double value : {range.low, range.high, std::clamp(0.0, range.low, range.high)}) {
        const double y = yOf(value);
        const bool atEnd = value == range.low || value == range.high;
        painter_.setPen(theme::colour(value == 0 ? Role::Edge : Role::Border));
        painter_.drawLine(QPointF(bars.left(), y), QPointF(bars.right(), y));
        if (atEnd || std::min(y - bars.top(), bars.bottom() - y) > lineHeight) {
            painter_.setPen(theme::colour(Role::MutedText));
            painter_.drawText(QRectF(0, y - 8, bars.left() - 6, 16),
                              Qt::AlignRight | Qt::AlignVCenter, formatNumber(value));
        }
    }
    const QRectF cells = viewport_.toCells(bars);
    const int64_t step = roundStepAbove(64 / viewport_.cellSize().width());
    const auto last = std::min<int64_t>(cells.right(), arrangement_.across().cells - 1);
    painter_.setPen(theme::colour(Role::MutedText));
    for (int64_t bar = static_cast<int64_t>(cells.left()) / step * step; bar <= last; bar += step) {
        const double x = viewport_.toScreen(QRectF(bar, 0, 1, 1)).center().x();
        const QString text = QString::number(bar);
        const double half = painter_.fontMetrics().horizontalAdvance(text) / 2.0;
        if (x >= bars.left() && x + half <= viewport_.frame().right()) {
            painter_.drawText(QRectF(x - 50, bars.bottom() + 2, 100, 16), Qt::AlignCenter, text);
        }
    }
}

void Annotator::paintNonFinite(const Ints& indices) {
    if (showsNumbers(arrangement_, viewport_)) {
        return;
    }
    constexpr double reach = 3;
    constexpr double spacing = 22;
    QSet<QPair<int, int>> taken;
    painter_.setBrush(Qt::NoBrush);
    for (const int64_t index : indices) {
        const std::optional<QRectF> cell = arrangement_.rectOf(index);
        const QPointF at = cell ? viewport_.toScreen(*cell).center() : QPointF();
        if (!cell || !viewport_.frame().contains(at)) {
            continue;
        }
        const QPair<int, int> square(at.x() / spacing, at.y() / spacing);
        if (taken.contains(square)) {
            continue;
        }
        taken.insert(square);
        const bool nan = std::isnan(drawing_.tensor.number(index));
        for (const QPen& pen :
             {QPen(nan ? QColor(Qt::white) : shade, 4, Qt::SolidLine, Qt::RoundCap),
              QPen(QColor(nan ? nanColour : infinityColour), 1.8)}) {
            painter_.setPen(pen);
            if (nan) {
                painter_.drawLine(at - QPointF(reach, reach), at + QPointF(reach, reach));
                painter_.drawLine(at - QPointF(reach, -reach), at + QPointF(reach, -reach));
            } else {
                painter_.drawEllipse(at, reach + 1, reach + 1);
            }
        }
    }
}

void Annotator::paintBox(const QRectF& cells, const QColor& colour, double width, double smallest) {
    const QRectF nearby = viewport_.frame().adjusted(-9, -9, 9, 9);
    QRectF box = atLeast(viewport_.toScreen(cells), smallest) & nearby;
    // A small box at the edge moves in, to be seen whole.
    if (box.width() <= smallest && box.height() <= smallest &&
        viewport_.frame().contains(box.center())) {
        const QRectF inside = viewport_.frame().adjusted(1, 1, -1 - smallest, -1 - smallest);
        box.moveTo(std::max(inside.left(), std::min(box.left(), inside.right())),
                   std::max(inside.top(), std::min(box.top(), inside.bottom())));
    }
    if (box.isEmpty()) {
        return;
    }
    painter_.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 130), width + 1.5), QPen(colour, width)}) {
        painter_.setPen(pen);
        painter_.drawRect(box);
    }
}

void Annotator::paintFootprint(const std::vector<QRectF>& outline) {
    const QColor colour = theme::colour(Role::Pick);
    QColor fill = colour;
    const bool few = outline.size() <= 16;
    const bool outlined = outline.size() <= 256;
    fill.setAlpha(outlined ? 36 : 170);
    for (size_t piece = 0; piece < std::min<size_t>(outline.size(), 8192); ++piece) {
        const QRectF& cells = outline[piece];
        painter_.fillRect(atLeast(viewport_.toScreen(cells), 1.5) & viewport_.frame(), fill);
        if (outlined) {
            paintBox(cells, colour, few ? 2 : 1, few ? 8 : 3);
        }
    }
}

void Annotator::paintPick(int64_t index) {
    if (const std::optional<QRectF> cell = arrangement_.rectOf(index)) {
        paintBox(*cell, theme::colour(Role::Pick), 2, 8);
    }
}

void Annotator::paintHover(int64_t index) {
    if (const std::optional<QRectF> cell = arrangement_.rectOf(index)) {
        paintBox(*cell, Qt::white, 1, 6);
    }
}

void Annotator::paintReadout(const QString& text, QPointF pointer) {
    painter_.setFont(theme::font(theme::Font::Small));
    const QRectF covered = viewport_.covered();
    const QFontMetricsF metrics(painter_.font());
    const double width = metrics.horizontalAdvance(text) + 9;
    const double left = std::min(covered.left() + 4, viewport_.frame().right() - width);
    const bool inTheWay = pointer.y() > covered.bottom() - 40 && pointer.x() < left + width + 20;
    const double top = inTheWay ? covered.top() + 4 : covered.bottom() - metrics.height() - 5;
    paintBadge({std::max(left, 0.0), top}, text);
}

} // namespace kernelscope
