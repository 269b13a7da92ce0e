#pragma once

#include "ui/tensor/footprint.h"
#include "ui/tensor/subject.h"

#include <QWidget>

namespace kernelscope {

class LinkButton;
class TensorCard;
class ViewSettings;

/// A subject's exhibits side by side: inputs, an arrow, outputs. One of them, the main one, is
/// large.
class TensorStage : public QWidget {
    Q_OBJECT

public:
    /// Of the other exhibits, each side shows so many at a time.
    static constexpr int pageSize = 18;
    /// The exhibits on a page, the main one first. Pages wrap around.
    static std::vector<int> exhibitsOn(const Subject& subject, int main, int page);

    explicit TensorStage(Session& session, QWidget* parent = nullptr);

    /// Fills all cards but the main one, which is the caller's to fill before arrange().
    void setSubject(const Subject& subject, int main, int page, const ViewSettings& settings);
    void arrange();

    TensorCard& mainCard() const { return *main_; }
    /// Null if the exhibit is not on view.
    TensorCard* cardOf(int exhibit) const;
    /// Lights each in the cards that show its tensor as an input.
    void setFootprints(const std::vector<Footprint>& footprints);
    /// Whether every card shows what it was last given.
    bool isDrawn() const;

signals:
    void pictureDrawn();
    void captionClicked(int exhibit);
    void picked(int exhibit, int64_t index);
    void pageTurned();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Place {
        TensorCard* card;
        int exhibit = -1;
        bool isInput = false;
        /// A weight, or a few numbers: it yields room to the others.
        bool isMinor = false;
        TensorRecord record;
    };

    void addCard();
    std::vector<TensorCard*> cardsOnSide(bool inputs, bool minor) const;
    double shareOfSide(bool inputs) const;
    double arrangeSide(bool inputs, const QRectF& room);

    Session& session_;
    /// The main one first. Those past the last in use are hidden, and kept for the next subject.
    std::vector<Place> places_;
    TensorCard* main_ = nullptr;
    LinkButton* pager_;
    std::optional<QPointF> arrow_;
};

} // namespace kernelscope
