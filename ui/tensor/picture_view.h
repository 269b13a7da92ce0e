#pragma once

#include "ui/tensor/drawing.h"

#include <QWidget>

namespace kernelscope {

class Session;

/// One tensor as a picture that can be zoomed, panned and pointed at. It draws on the session's
/// thread pool, and shows the previous picture until the next is ready.
///
/// To link two, connect each one's zoomChanged() to the other's setZoom(), and give both the same
/// fixed range.
class PictureView : public QWidget {
    Q_OBJECT

public:
    explicit PictureView(Session& session, QWidget* parent = nullptr);

    /// The zoom stays if the new picture has the old one's proportions.
    void setPicture(Picture picture);
    /// In its default view and colours.
    void setTensor(const Tensor& tensor, ViewHint hint = ViewHint::None);
    const Picture& picture() const { return picture_; }

    /// What is on the screen, and whether that is still an earlier picture.
    const Drawing& drawing() const { return drawing_; }
    bool isBehind() const { return drawn_ != given_; }
    Viewport viewport() const;

    Zoom zoom() const { return zoom_; }
    void setZoom(Zoom zoom);
    void zoomBy(double factor);

    /// Marks an element, and pans to it if it is out of view.
    void setPick(std::optional<int64_t> index);
    std::optional<int64_t> pick() const { return pick_; }
    /// Lights up some elements; null for none.
    void setFootprint(std::shared_ptr<const Ints> indices);
    /// The cells that are lit.
    const std::vector<QRectF>& footprint() const { return outline_; }

    /// The place and value under the pointer: "[0, 63, 124, 1] = 0.52".
    QString readout() const;
    /// For an owner that shows the value itself.
    void hideReadout() { paintsReadout_ = false; }

signals:
    /// A new picture has reached the screen.
    void pictureDrawn();
    void zoomChanged(kernelscope::Zoom zoom);
    void hovered(std::optional<int64_t> index);
    /// By a click or the arrow keys. The mark moves only when setPick() is called.
    void picked(int64_t index);
    /// By a double click or Enter.
    void opened(int64_t index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF frameFor(const View& view) const;
    void redraw();
    void startDrawing();
    void finishDrawing(Drawing drawing, int number);
    void findNonFinite();
    void traceFootprint();
    void revealPick();
    std::optional<int64_t> elementAt(QPointF pixel) const;
    void setPointer(std::optional<QPointF> pixel);

    Session& session_;
    Picture picture_;
    Drawing drawing_;
    Zoom zoom_;
    /// Pictures are numbered as they are given.
    int given_ = 0;
    int drawn_ = 0;
    /// One drawing is made at a time, so that a drag cannot starve the screen.
    bool busy_ = false;
    bool wantsAnother_ = false;

    Ints nonFinite_;
    std::optional<int64_t> pick_;
    std::shared_ptr<const Ints> footprint_;
    std::vector<QRectF> outline_;

    /// On the screen, since a step may move the widget under it.
    QPointF pointer_;
    std::optional<int64_t> hover_;
    std::optional<QPointF> press_;
    bool dragging_ = false;
    bool paintsReadout_ = true;
};

} // namespace kernelscope
