#include "ui/tensor/picture_view.h"

#include "core/picture/outline.h"
#include "core/picture/picture.h"
#include "core/tensor/statistics.h"
#include "ui/session/session.h"
#include "ui/tensor/annotator.h"
#include "ui/tensor/element_text.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace kernelscope {
namespace {

constexpr int64_t mostNonFiniteMarks = 4096;
/// Room for the labels around bars, which a smaller widget goes without.
constexpr QMargins barMargins(52, 16, 2, 18);
constexpr QSize smallestLabelledBars(240, 80);

/// Whether a zoom into one shows the same place in the other.
bool areAlike(const Arrangement& a, const Arrangement& b) {
    const auto aspect = [](QSizeF size) { return size.width() / size.height(); };
    return a.tileCount() == b.tileCount() &&
           std::abs(aspect(a.size()) / aspect(b.size()) - 1) < 0.1;
}

} // namespace

PictureView::PictureView(Session& session, QWidget* parent) : QWidget(parent), session_(session) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setAccessibleName("Picture of a tensor");
}

void PictureView::setPicture(Picture picture) {
    const Arrangement next(picture.tensor.shape(), picture.view);
    if (next.tileCount() > 0 && !areAlike(next, {picture_.tensor.shape(), picture_.view})) {
        zoom_ = {};
    }
    picture_ = std::move(picture);
    ++given_;
    redraw();
}

void PictureView::setTensor(const Tensor& tensor, ViewHint hint) {
    setPicture({tensor, defaultView(tensor.shape(), hint), defaultColourMap(hint)});
}

QRectF PictureView::frameFor(const View& view) const {
    const bool labelled =
        view.mode == View::Mode::Bars && size().expandedTo(smallestLabelledBars) == size();
    return labelled ? rect() - barMargins : rect();
}

Viewport PictureView::viewport() const {
    return {drawing_.arrangement, frameFor(drawing_.arrangement.view()), zoom_};
}

void PictureView::setZoom(Zoom zoom) {
    if (zoom != zoom_) {
        zoom_ = zoom;
        redraw();
        emit zoomChanged(zoom_);
    }
}

void PictureView::zoomBy(double factor) {
    const Viewport now = viewport();
    const std::optional<QRectF> cell = pick_ ? drawing_.arrangement.rectOf(*pick_) : std::nullopt;
    setZoom(now.zoomedBy(factor, cell ? now.toScreen(*cell).center() : now.frame().center()));
}

void PictureView::redraw() {
    update();
    // Queued, so that a new picture and the resize that comes with it are drawn once.
    if (!std::exchange(wantsAnother_, true)) {
        QMetaObject::invokeMethod(this, &PictureView::startDrawing, Qt::QueuedConnection);
    }
}

void PictureView::startDrawing() {
    if (busy_ || !wantsAnother_) {
        return;
    }
    busy_ = true;
    wantsAnother_ = false;
    const QRectF frame = frameFor(picture_.view);
    // While zoomed in, a grid keeps its wrapping, or a resize would move the place being looked at.
    const bool keepsWrapping = zoom_.factor > 1 && picture_.view == drawing_.arrangement.view() &&
                               picture_.tensor.shape() == drawing_.arrangement.shape();
    const Arrangement arrangement =
        keepsWrapping ? drawing_.arrangement
                      : Arrangement(picture_.tensor.shape(), picture_.view,
                                    std::max(frame.width(), 1.0) / std::max(frame.height(), 1.0));
    const bool coloured = !isBehind() && drawing_.arrangement.tileCount() > 0;
    const auto known = coloured ? std::optional(drawing_.colouring) : std::nullopt;
    session_.inBackground(
        this, "drawing",
        [picture = picture_, arrangement, known, viewport = Viewport(arrangement, frame, zoom_),
         ratio = devicePixelRatioF()] {
            return draw(picture.tensor, arrangement,
                        known ? *known : colouringOf(picture, arrangement), viewport, ratio);
        },
        [this, number = given_](Drawing drawing) { finishDrawing(std::move(drawing), number); },
        [this, number = given_](const Error& error) {
            finishDrawing({}, number);
            emit session_.errorRaised(error);
        });
}

void PictureView::finishDrawing(Drawing drawing, int number) {
    const bool otherElements = drawing.tensor.data() != drawing_.tensor.data();
    const bool rearranged = drawing.arrangement != drawing_.arrangement;
    drawing_ = std::move(drawing);
    busy_ = false;
    const bool isNew = std::exchange(drawn_, number) != number && !isBehind();
    if (otherElements) {
        findNonFinite();
    }
    if (rearranged) {
        outline_.clear();
        traceFootprint();
    }
    if (isNew) {
        // A pointer at rest reads each new picture, but never takes the place of a pick.
        const bool pointing = std::exchange(hover_, std::nullopt) && !pick_;
        setPointer(pointing ? std::optional(mapFromGlobal(pointer_)) : std::nullopt);
        revealPick();
        emit pictureDrawn();
    }
    startDrawing();
    update();
}

void PictureView::findNonFinite() {
    nonFinite_.clear();
    session_.inBackground(
        this, "non-finite",
        [tensor = drawing_.tensor] { return nonFiniteElements(tensor, mostNonFiniteMarks); },
        [this](Ints indices) {
            nonFinite_ = std::move(indices);
            if (!nonFinite_.empty()) {
                update();
            }
        });
}

void PictureView::setPick(std::optional<int64_t> index) {
    if (std::exchange(pick_, index) != index) {
        revealPick();
        update();
    }
}

void PictureView::revealPick() {
    const auto cell = pick_ && !isBehind() ? drawing_.arrangement.rectOf(*pick_) : std::nullopt;
    const Viewport now = viewport();
    if (cell && !now.frame().contains(now.toScreen(*cell).center())) {
        setZoom(now.pannedBy(now.frame().center() - now.toScreen(*cell).center()));
    }
}

void PictureView::setFootprint(std::shared_ptr<const Ints> indices) {
    if (indices != footprint_) {
        footprint_ = std::move(indices);
        traceFootprint();
    }
}

void PictureView::traceFootprint() {
    if (!footprint_) {
        session_.cancel(this, "footprint");
        outline_.clear();
        update();
        return;
    }
    session_.inBackground(
        this, "footprint",
        [arrangement = drawing_.arrangement, indices = footprint_] {
            return outlineOf(arrangement, *indices);
        },
        [this](std::vector<QRectF> outline) {
            outline_ = std::move(outline);
            update();
        });
}

QString PictureView::readout() const {
    if (!hover_) {
        return {};
    }
    const Arrangement& arrangement = drawing_.arrangement;
    QString text = coordinatesText(arrangement.shape(), *hover_) + " = " +
                   elementText(drawing_.tensor, *hover_, 7);
    if (arrangement.isColoured() && width() > 320) {
        const int64_t red = arrangement.indexOf(*arrangement.cellOf(*hover_));
        text += "   ";
        for (int colour = 0; colour < 3; ++colour) {
            const int64_t index = red + colour * arrangement.colourStride();
            text +=
                QString(" %1 %2").arg(QChar("RGB"[colour]), elementText(drawing_.tensor, index, 3));
        }
    }
    return text;
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
    if (drawing_.arrangement.tileCount() == 0) {
        return;
    }
    QPainter painter(this);
    const Viewport now = viewport();
    Annotator annotator(painter, drawing_, now);
    if (now.frame().size() != size()) {
        annotator.paintBarAxes();
        painter.setClipRect(now.frame().adjusted(-2, -barMargins.top(), 2, 2));
    }
    painter.drawImage(now.toScreen(drawing_.area), drawing_.image);
    annotator.paintNumbers();

    painter.setRenderHint(QPainter::Antialiasing);
    annotator.paintTileNumbers();
    annotator.paintNonFinite(nonFinite_);
    annotator.paintFootprint(outline_);
    if (hover_ && !dragging_) {
        annotator.paintHover(*hover_);
    }
    if (pick_ && !isBehind()) {
        annotator.paintPick(*pick_);
    }
    if (hover_ && !dragging_ && paintsReadout_) {
        annotator.paintReadout(readout(), mapFromGlobal(pointer_));
    }
}

void PictureView::resizeEvent(QResizeEvent* /*event*/) {
    if (!isBehind()) {
        setPointer(std::nullopt);
    }
    redraw();
}

std::optional<int64_t> PictureView::elementAt(QPointF pixel) const {
    const Arrangement& arrangement = drawing_.arrangement;
    const Viewport now = viewport();
    const QPointF point = now.toCells(pixel);
    const auto index = now.frame().contains(pixel) ? arrangement.indexAt(point) : std::nullopt;
    if (!index || !arrangement.isColoured()) {
        return index;
    }
    // A coloured cell lists its three values one below the other. Until it does, the colour stays.
    int64_t colour = 0;
    if (Annotator::showsNumbers(arrangement, now)) {
        colour = std::min<int64_t>((point.y() - arrangement.rectOf(*index)->top()) * 3, 2);
    } else if (const auto cell = pick_ ? arrangement.cellOf(*pick_) : std::nullopt) {
        colour = (*pick_ - arrangement.indexOf(*cell)) / arrangement.colourStride();
    }
    return *index + colour * arrangement.colourStride();
}

void PictureView::setPointer(std::optional<QPointF> pixel) {
    if (pixel) {
        pointer_ = mapToGlobal(*pixel);
    }
    const std::optional<int64_t> index = pixel ? elementAt(*pixel) : std::nullopt;
    if (std::exchange(hover_, index) != index) {
        update();
        emit hovered(isBehind() ? std::nullopt : index);
    }
}

void PictureView::wheelEvent(QWheelEvent* event) {
    setZoom(viewport().zoomedBy(std::pow(1.3, event->angleDelta().y() / 120.0), event->position()));
}

void PictureView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::RightButton) {
        press_ = event->position();
    }
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    if (!press_) {
        setPointer(event->position());
        return;
    }
    const QPointF moved = event->position() - *press_;
    if (dragging_ ||
        (zoom_.factor > 1 && moved.manhattanLength() >= QApplication::startDragDistance())) {
        dragging_ = true;
        setCursor(Qt::ClosedHandCursor);
        press_ = event->position();
        setZoom(viewport().pannedBy(moved));
    }
}

void PictureView::mouseReleaseEvent(QMouseEvent* event) {
    const bool clicked = press_ && !dragging_ && event->button() == Qt::LeftButton;
    press_.reset();
    dragging_ = false;
    setCursor(Qt::CrossCursor);
    update();
    if (const auto index = elementAt(event->position()); index && clicked && !isBehind()) {
        emit picked(*index);
    }
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* event) {
    // The first click may have moved things, by opening an explanation.
    if (const auto index = pick_ ? pick_ : elementAt(event->position()); index && !isBehind()) {
        emit opened(*index);
    }
}

void PictureView::leaveEvent(QEvent* /*event*/) {
    setPointer(std::nullopt);
}

void PictureView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const int step = event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
    const int right = key == Qt::Key_Right ? step : key == Qt::Key_Left ? -step : 0;
    const int below = key == Qt::Key_Down ? step : key == Qt::Key_Up ? -step : 0;
    if ((right != 0 || below != 0) && picture_.tensor.count() > 0) {
        const Arrangement arrangement =
            isBehind() ? Arrangement(picture_.tensor.shape(), picture_.view) : drawing_.arrangement;
        const int64_t middle =
            arrangement.indexOf({0, arrangement.down().cells / 2, arrangement.across().cells / 2});
        setPointer(std::nullopt);
        emit picked(pick_ ? arrangement.neighbourOf(*pick_, right, below) : middle);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 0.5 : 2);
    } else if (key == Qt::Key_Space) {
        setZoom({});
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && pick_) {
        emit opened(*pick_);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace kernelscope
