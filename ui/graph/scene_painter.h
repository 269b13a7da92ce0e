#pragma once

#include "ui/graph/camera.h"
#include "ui/graph/card.h"
#include "ui/graph/scene.h"

namespace kernelscope {

/// What a scene's boxes and edges say. It is asked only about those in view.
class Appearance {
public:
    virtual ~Appearance() = default;

    /// A distant view asks these two of thousands of boxes.
    virtual NodeState state(int box) const = 0;
    virtual QColor tint(int box) const = 0;

    virtual Card card(int box) = 0;
    /// The shape of one of its outputs; empty if unknown.
    virtual QString outputLabel(int box, int port) const = 0;

    /// Either may be `noBox`.
    virtual int currentBox() const = 0;
    virtual int selectedBox() const = 0;
};

/// Paints what the camera sees, with less detail the further out it is.
void paintScene(QPainter& painter, const Scene& scene, Appearance& appearance, const Camera& camera,
                QSizeF viewport);

/// Paints the boxes in `area` as blocks of colour, each at least a pixel or two across.
void paintBlocks(QPainter& painter, const Scene& scene, const Appearance& appearance,
                 const QRectF& area, const QTransform& toPixels);

} // namespace kernelscope
