#include "tests/ui/support/tensor_window.h"

#include "core/tensor/npy.h"
#include "ui/tensor/link_button.h"
#include "ui/tensor/tensor_card.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QTest>

#include <fmt/format.h>

namespace kernelscope::testing {
namespace {

std::string dimensionsText(const Shape& shape) {
    std::string text;
    for (const int64_t size : shape) {
        text += fmt::format("dim {{ size: {} }} ", size);
    }
    return text;
}

void sendMove(QWidget* widget, QPoint point, Qt::MouseButtons buttons) {
    QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, buttons,
                     {});
    QApplication::sendEvent(widget, &move);
}

} // namespace

Tensor ramp(const Shape& shape, double step, double first) {
    std::vector<double> values(shape.count());
    for (size_t index = 0; index < values.size(); ++index) {
        values[index] = first + step * static_cast<double>(index);
    }
    return Tensor::fromDoubles({DType::Float32, shape}, values);
}

std::string constantText(const std::string& name, const Tensor& value) {
    const bool isText = value.dtype() == DType::String;
    const char* type = isText ? "DT_STRING" : isFloat(value.dtype()) ? "DT_FLOAT" : "DT_INT32";
    std::string values;
    for (int64_t index = 0; index < value.count(); ++index) {
        values += isText ? fmt::format("string_val: '{}' ", value.text(index))
                         : fmt::format("{}_val: {} ", isFloat(value.dtype()) ? "float" : "int",
                                       value.text(index));
    }
    return opText(
        name, "Const", {},
        fmt::format("attr {{ key: 'dtype' value {{ type: {0} }} }} attr {{ key: 'value' value {{ "
                    "tensor {{ dtype: {0} tensor_shape {{ {1} }} {2} }} }} }}",
                    type, dimensionsText(value.shape()), values));
}

std::string opText(const std::string& name, const std::string& op,
                   const std::vector<std::string>& inputs, const std::string& attributes) {
    std::string text = fmt::format("node {{ name: '{}' op: '{}' ", name, op);
    for (const std::string& input : inputs) {
        text += fmt::format("input: '{}' ", input);
    }
    return text + attributes + " }\n";
}

void TensorWindow::openConvolution() {
    const Tensor image = ramp({1, 8, 8, 3}, 1.0 / 256);
    openText(
        opText(
            "image", "Placeholder", {},
            "attr { key: 'dtype' value { type: DT_FLOAT } } attr { key: 'shape' value { shape { " +
                dimensionsText(image.shape()) + "} } }") +
        opText("flip", "FlipLeftRight", {"image"}) +
        constantText("weights", ramp({3, 3, 3, 4}, 1.0 / 64, -0.75)) +
        constantText("bias", ramp({4}, 0.5)) +
        opText("conv", "_FusedConv2D", {"flip", "weights", "bias"}, R"(
                 attr { key: 'fused_ops' value { list { s: ['BiasAdd', 'Relu'] } } }
                 attr { key: 'num_args' value { i: 1 } }
                 attr { key: 'padding' value { s: 'VALID' } }
                 attr { key: 'strides' value { list { i: [1, 1, 1, 1] } } })") +
        opText("out", "Identity", {"conv"}));
    drop({write("image.npy", encodeNpy(image))});
    panel("Tensor");
}

void TensorWindow::runTo(const std::string& name) {
    session.runTo(node(name));
    settle();
    select(name);
    panel("Tensor");
}

void TensorWindow::showConstant(const Tensor& value) {
    openText(constantText("value", value) + opText("out", "Identity", {"value"}));
    select("value");
    panel("Tensor");
}

QStringList TensorWindow::captions() const {
    QStringList texts;
    for (const TensorCard* card : window.findChildren<TensorCard*>()) {
        if (card->isVisible()) {
            texts << card->findChild<LinkButton*>()
                         ->toolTip()
                         .remove(QRegularExpression("<[^>]*>"))
                         .section('\n', 0, 0);
        }
    }
    return texts;
}

QWidget* TensorWindow::card(const QString& caption) const {
    const qsizetype place = captions().indexOf(caption);
    require(place >= 0, "no card is captioned '{}'", caption.toStdString());
    return window.findChildren<TensorCard*>()[place];
}

PictureView& TensorWindow::pictureUnder(const QString& caption) const {
    return *find<PictureView>({}, card(caption));
}

QPoint TensorWindow::pointOf(const Ints& coordinates) const {
    const Arrangement& arrangement = picture().drawing().arrangement;
    const std::optional<QRectF> cell = arrangement.rectOf(arrangement.shape().indexOf(coordinates));
    require(cell.has_value(), "{} is not on view", Shape(coordinates));
    // Clear of the numbers, and in the red third of a coloured cell.
    const QRectF rect = picture().viewport().toScreen(*cell);
    return (rect.topLeft() + QPointF(rect.width() * 0.85, rect.height() * 0.28)).toPoint();
}

QRgb TensorWindow::colourOf(const Ints& coordinates) const {
    const Drawing& drawing = picture().drawing();
    const QPointF inside =
        pointOf(coordinates) - picture().viewport().toScreen(drawing.area).topLeft();
    return drawing.image.pixel((inside * picture().devicePixelRatioF()).toPoint());
}

void TensorWindow::clickElement(const Ints& coordinates) {
    picture().setFocus();
    click(&picture(), pointOf(coordinates));
}

void TensorWindow::hover(const Ints& coordinates) {
    sendMove(&picture(), pointOf(coordinates), {});
    settle();
}

Ints TensorWindow::picked() const {
    const std::optional<Element>& element = session.picked();
    return element ? element->tensor.spec.shape.coordinatesOf(element->index) : Ints();
}

void TensorWindow::dragAcross(QWidget* widget, QPoint from, QPoint to) {
    QTest::mousePress(widget, Qt::LeftButton, {}, from);
    sendMove(widget, to, Qt::LeftButton);
    QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
    settle();
}

void TensorWindow::answerFileDialog(const QString& path) {
    type(find<QLineEdit>("fileNameEdit", find<QFileDialog>()), path);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

} // namespace kernelscope::testing
