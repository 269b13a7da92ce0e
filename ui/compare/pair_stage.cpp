#include "ui/compare/pair_stage.h"

#include "ui/compare/linked_pictures.h"
#include "ui/tensor/picture_view.h"
#include "ui/tensor/tensor_card.h"
#include "ui/theme/widgets.h"

#include <QMouseEvent>
#include <QPainter>

namespace kernelscope {
namespace {

using theme::Role;

/// Under three changes a second, which is safe for those whom flashes harm.
constexpr int flickerMilliseconds = 450;
constexpr int wipeWidth = 17;
constexpr int wipeKeyStep = 8;
constexpr double legibleCell = 84;

} // namespace

PairStage::PairStage(Session& session)
    : sharedScale_(new ScaleBar(this)), gapScale_(new ScaleBar(this)), wipe_(new QWidget(this)),
      rightCaption_(new theme::ElidedLabel(Role::MutedText, theme::Font::Small, Qt::ElideRight)) {
    setMinimumSize(260, 120);
    for (const auto& [slot, name] : {std::pair(A, "cardA"), {B, "cardB"}, {Gap, "cardGap"}}) {
        TensorCard* card = cards_[slot] = new TensorCard(session, this);
        card->setObjectName(name);
        // The wipe would cut its number short.
        card->pictureView().hideReadout();
        connect(card, &TensorCard::picked, this, &PairStage::picked);
        connect(&card->pictureView(), &PictureView::hovered, this, &PairStage::hovered);
    }
    linkZoom({cards_.begin(), cards_.end()});
    sharedScale_->setToolTip("The colour range that A and B share");
    gapScale_->setToolTip("The colour range of the difference");

    rightCaption_->setParent(this);
    rightCaption_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    wipe_->setObjectName("wipe");
    wipe_->setAccessibleName("Line between A and B");
    wipe_->setToolTip("Drag it, or press the arrow keys");
    wipe_->setCursor(Qt::SplitHCursor);
    wipe_->setFocusPolicy(Qt::StrongFocus);
    wipe_->installEventFilter(this);
    wipe_->raise();

    flickerTimer_.setInterval(flickerMilliseconds);
    connect(&flickerTimer_, &QTimer::timeout, this, [this] {
        // Shift holds the picture still.
        flickered_ = swapped_ ? flickered_ : !flickered_;
        maskCards();
    });
}

void PairStage::setCaption(Slot slot, const QString& role, const QString& name) {
    captions_[slot] = role + " · " + name;
    cards_[slot]->setCaption({.name = name, .role = role});
}

void PairStage::showPicture(Slot slot, const Picture& picture, bool asTable) {
    if (picture.tensor.count() == 0) {
        showWords(slot, "No elements");
        return;
    }
    if (asTable) {
        cards_[slot]->showTable(picture.tensor, picture.view);
    } else {
        cards_[slot]->showPicture(picture);
    }
    (slot == Gap ? gapScale_ : sharedScale_)->setPicture(asTable ? Picture() : picture);
}

void PairStage::showWords(Slot slot, const QString& words, bool isError) {
    cards_[slot]->showWords(words, isError ? Role::Error : Role::MutedText);
    (slot == Gap ? gapScale_ : sharedScale_)->setPicture({});
}

void PairStage::setMode(Mode mode) {
    mode_ = mode;
    flickered_ = false;
    if (mode == Mode::Flicker && isVisible()) {
        flickerTimer_.start();
    } else {
        flickerTimer_.stop();
    }
    arrange();
}

void PairStage::setSwapped(bool swapped) {
    if (std::exchange(swapped_, swapped) != swapped) {
        arrange();
    }
}

void PairStage::setPick(std::optional<int64_t> index) {
    for (TensorCard* card : cards_) {
        card->setPick(index);
    }
}

void PairStage::zoomInOn(int64_t index, const View& view) {
    PictureView& picture = cards_[A]->pictureView();
    if (!cards_[A]->showsPicture()) {
        return;
    }
    const Arrangement arrangement(picture.picture().tensor.shape(), view,
                                  picture.width() / std::max(1.0 * picture.height(), 1.0));
    if (const std::optional<QRectF> cell = arrangement.rectOf(index)) {
        const QSizeF whole = arrangement.size();
        const double fitted =
            std::min(picture.width() / whole.width(), picture.height() / whole.height());
        picture.setZoom(
            {std::max(1.0, std::min(legibleCell, picture.width() / 3.0) / fitted),
             {cell->center().x() / whole.width(), cell->center().y() / whole.height()}});
    }
}

void PairStage::arrange() {
    const bool apart = mode_ == Mode::SideBySide;
    const std::vector<QRect> places =
        placesFor(*cards_[A], apart ? 3 : 2, rect(), ScaleBar::rowHeight);
    const QRect& first = places.front();
    const QRect& second = apart ? places[1] : first;
    cards_[A]->setGeometry(swapped_ ? second : first);
    cards_[B]->setGeometry(swapped_ ? first : second);
    cards_[Gap]->setGeometry(places.back());

    const auto below = [](const QRect& place) {
        return QRect(place.left(), place.bottom() + 1, place.width(), ScaleBar::rowHeight);
    };
    sharedScale_->setGeometry(below(first.top() == second.top() ? first | second : second));
    gapScale_->setGeometry(below(places.back()));
    maskCards();
}

/// Where A and B share a place, masks decide what shows, so that neither is drawn again.
void PairStage::maskCards() {
    const Slot front = swapped_ != flickered_ ? B : A;
    const Slot back = front == A ? B : A;
    wipe_->setVisible(mode_ == Mode::Wipe);
    rightCaption_->setVisible(mode_ == Mode::Wipe);
    if (mode_ != Mode::Wipe) {
        // An empty region would mean no mask at all.
        const QRegion nothing(-1, -1, 1, 1);
        cards_[front]->clearMask();
        cards_[back]->setMask(mode_ == Mode::Flicker ? nothing : QRegion());
        return;
    }
    constexpr int top = TensorCard::captionHeight;
    const QRect place = cards_[A]->geometry();
    const int split = std::max(1, qRound(wipeFraction_ * (place.width() - 1)));
    const int half = place.width() / 2;
    cards_[front]->setMask(QRegion(0, 0, half, top) + QRegion(0, top, split, place.height()));
    cards_[back]->setMask(QRegion(split, top, place.width(), place.height()));
    wipe_->setGeometry(place.left() + split - wipeWidth / 2, place.top() + top, wipeWidth,
                       place.height() - top);
    rightCaption_->setText(captions_[back]);
    rightCaption_->setGeometry(place.left() + half, place.top(), half, top - 2);
}

void PairStage::moveWipeTo(double x) {
    const QRect place = cards_[A]->geometry();
    wipeFraction_ = std::clamp((x - place.left()) / place.width(), 0.0, 1.0);
    maskCards();
}

void PairStage::paintWipe() {
    QPainter painter(wipe_);
    painter.setRenderHint(QPainter::Antialiasing);
    const QPointF middle = QRectF(wipe_->rect()).center();
    // White edged with black shows on any picture.
    painter.setPen(QPen(QColor(0, 0, 0, 150), 1));
    painter.setBrush(wipe_->hasFocus() ? theme::colour(Role::Selection) : QColor(Qt::white));
    painter.drawRect(QRectF(middle.x() - 1, -1, 2, wipe_->height() + 2));
    painter.drawEllipse(middle, wipeWidth / 2.0 - 1, wipeWidth / 2.0 - 1);
}

bool PairStage::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Paint) {
        paintWipe();
    } else if (event->type() == QEvent::MouseMove) {
        moveWipeTo(wipe_->x() + static_cast<QMouseEvent*>(event)->position().x());
    } else if (event->type() == QEvent::KeyPress) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key != Qt::Key_Left && key != Qt::Key_Right) {
            return false;
        }
        moveWipeTo(wipe_->geometry().center().x() + (key == Qt::Key_Left ? -1 : 1) * wipeKeyStep);
    } else {
        return event->type() == QEvent::MouseButtonPress;
    }
    return true;
}

void PairStage::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void PairStage::showEvent(QShowEvent* /*event*/) {
    setMode(mode_);
}

void PairStage::hideEvent(QHideEvent* /*event*/) {
    flickerTimer_.stop();
    swapped_ = false;
}

} // namespace kernelscope
