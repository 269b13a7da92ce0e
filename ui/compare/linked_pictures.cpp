#include "ui/compare/linked_pictures.h"

#include "core/tensor/statistics.h"
#include "ui/tensor/picture_view.h"
#include "ui/tensor/tensor_card.h"
#include "ui/theme/format.h"

#include <QPainter>

namespace kernelscope {

void shareRange(const std::vector<Picture*>& pictures) {
    std::optional<ValueRange> shared;
    for (const Picture* picture : pictures) {
        if (picture->tensor.count() > 0) {
            const ValueRange own =
                colouringOf(*picture, {picture->tensor.shape(), picture->view}).range;
            const ValueRange others = shared.value_or(own);
            shared = {std::min(own.low, others.low), std::max(own.high, others.high)};
        }
    }
    for (Picture* picture : pictures) {
        picture->rangeRule = RangeRule::Fixed;
        picture->range = shared.value_or(ValueRange());
    }
}

Picture differencePicture(const Tensor& a, const Tensor& b, Metric metric, const View& view) {
    const Tensor difference = differenceTensor(a, b, metric);
    const Statistics statistics = statisticsOf(difference);
    const double largest = std::max(-statistics.min, statistics.max);
    const ValueRange range{0, largest > 0 ? largest : 1};
    return metric == Metric::Signed
               ? Picture{difference, view, ColourMap::Diverging, RangeRule::Fixed, aboutZero(range)}
               : Picture{difference, view, ColourMap::Ember, RangeRule::Fixed, range};
}

void linkZoom(const std::vector<TensorCard*>& cards) {
    for (const TensorCard* leader : cards) {
        for (const TensorCard* follower : cards) {
            QObject::connect(&leader->pictureView(), &PictureView::zoomChanged,
                             &follower->pictureView(), &PictureView::setZoom);
        }
    }
}

std::vector<QRect> placesFor(const TensorCard& sample, int count, const QRect& room, int footer) {
    const QSize between(theme::margin, footer + theme::spacing);
    const QSize whole = room.size() + QSize(theme::margin, theme::spacing);
    const auto rowsFor = [count](int columns) { return (count + columns - 1) / columns; };
    const auto areaOf = [](QSize size) {
        return size.width() * (size.height() - TensorCard::captionHeight);
    };
    int columns = count;
    QSize size(0, TensorCard::captionHeight);
    for (int tried = count; tried > 0; --tried) {
        const QSize cell(whole.width() / tried, whole.height() / rowsFor(tried));
        const QSize fitted = sample.fittedTo(cell - between).toSize();
        // A single row reads best, so another arrangement has to be clearly larger.
        if (areaOf(fitted) > areaOf(size) * 1.25) {
            columns = tried;
            size = fitted;
        }
    }
    // Room for a caption, and for words in the place of a small picture.
    size = size.expandedTo({std::min(200, whole.width() / columns - between.width()), 0});

    const QSize pitch = size + between;
    const QSize spare = whole - QSize(pitch.width() * columns, pitch.height() * rowsFor(columns));
    const QPoint first = room.topLeft() + QPoint(spare.width(), spare.height()) / 2;
    std::vector<QRect> places(count);
    for (int card = 0; card < count; ++card) {
        places[card] = {
            first + QPoint(card % columns * pitch.width(), card / columns * pitch.height()), size};
    }
    return places;
}

void ScaleBar::setPicture(const Picture& picture) {
    range_ = picture.rangeRule == RangeRule::Fixed ? std::optional(picture.range) : std::nullopt;
    const bool coloured = Arrangement(picture.tensor.shape(), picture.view).isColoured();
    map_ = coloured ? ColourMap::Grey : picture.map;
    update();
}

void ScaleBar::paintEvent(QPaintEvent* /*event*/) {
    if (!range_) {
        return;
    }
    QPainter painter(this);
    painter.setFont(theme::font(theme::Font::Small));
    painter.setPen(theme::colour(theme::Role::MutedText));
    QRect low;
    QRect high;
    painter.drawText(rect(), Qt::AlignLeft | Qt::AlignVCenter, formatNumber(range_->low), &low);
    painter.drawText(rect(), Qt::AlignRight | Qt::AlignVCenter, formatNumber(range_->high), &high);

    const ColourTable& table = colourTable(map_);
    const QImage strip(reinterpret_cast<const uchar*>(table.data()), static_cast<int>(table.size()),
                       1, QImage::Format_RGB32);
    const QRect bar(QPoint(low.right() + theme::spacing, height() / 2 - 2),
                    QPoint(high.left() - theme::spacing, height() / 2 + 2));
    if (bar.isValid()) {
        painter.drawImage(bar, strip);
    }
}

} // namespace kernelscope
