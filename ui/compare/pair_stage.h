#pragma once

#include "ui/tensor/drawing.h"

#include <QTimer>
#include <QWidget>

#include <array>

class QLabel;

namespace kernelscope {

class ScaleBar;
class Session;
class TensorCard;

/// The pictures of A, B and their difference, with one zoom. A and B stand side by side, or share
/// one place, where they take turns or meet at a line that can be dragged.
class PairStage : public QWidget {
    Q_OBJECT

public:
    enum class Mode { SideBySide, Flicker, Wipe };
    enum Slot { A, B, Gap };

    explicit PairStage(Session& session);

    TensorCard& card(Slot slot) const { return *cards_[slot]; }
    void setCaption(Slot slot, const QString& role, const QString& name);
    void showPicture(Slot slot, const Picture& picture, bool asTable);
    void showWords(Slot slot, const QString& words, bool isError = false);
    /// Call it after the cards have changed.
    void arrange();

    void setMode(Mode mode);
    /// Each side then shows in the other's place.
    void setSwapped(bool swapped);
    void setPick(std::optional<int64_t> index);
    /// Until the element's number can be read. The view must show it.
    void zoomInOn(int64_t index, const View& view);

signals:
    void hovered(std::optional<int64_t> index);
    void picked(int64_t index);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void maskCards();
    void moveWipeTo(double x);
    void paintWipe();

    std::array<TensorCard*, 3> cards_{};
    std::array<QString, 3> captions_;
    ScaleBar* sharedScale_;
    ScaleBar* gapScale_;
    QWidget* wipe_;
    /// For the side to the right of the wipe.
    QLabel* rightCaption_;

    Mode mode_ = Mode::SideBySide;
    bool swapped_ = false;
    bool flickered_ = false;
    double wipeFraction_ = 0.5;
    QTimer flickerTimer_;
};

} // namespace kernelscope
