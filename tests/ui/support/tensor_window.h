#pragma once

#include "tests/ui/support/test_window.h"
#include "ui/tensor/picture_view.h"

namespace kernelscope::testing {

/// 0, `step`, 2 × `step` and so on, from `first`.
Tensor ramp(const Shape& shape, double step = 1, double first = 0);

/// Nodes of a text GraphDef.
std::string constantText(const std::string& name, const Tensor& value);
std::string opText(const std::string& name, const std::string& op,
                   const std::vector<std::string>& inputs, const std::string& attributes = {});

/// The window, with ways to point at the elements in its Tensor panel.
class TensorWindow : public TestWindow {
public:
    using TestWindow::TestWindow;

    /// "image" (1×8×8×3, its indices over 256) → "flip" → "conv" (3×3, "weights" and "bias",
    /// Relu, 1×6×6×4) → "out", an Identity.
    void openConvolution();
    void runTo(const std::string& name);
    /// Opens a model of one constant, and selects it.
    void showConstant(const Tensor& value);

    PictureView& picture() const { return *find<PictureView>("mainPicture"); }
    /// The captions in view, the main one first, and the widget under one.
    QStringList captions() const;
    QWidget* card(const QString& caption) const;
    PictureView& pictureUnder(const QString& caption) const;

    /// Of the main picture.
    QPoint pointOf(const Ints& coordinates) const;
    QRgb colourOf(const Ints& coordinates) const;
    void clickElement(const Ints& coordinates);
    void hover(const Ints& coordinates);
    /// Empty if nothing is picked.
    Ints picked() const;

    void dragAcross(QWidget* widget, QPoint from, QPoint to);
    /// Types a path into the open file dialog, and presses Enter.
    void answerFileDialog(const QString& path);
};

} // namespace kernelscope::testing
