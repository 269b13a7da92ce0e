#include "ui/explain/field_view.h"

#include "ui/session/session.h"
#include "ui/tensor/picture_view.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>

namespace kernelscope {
namespace {

/// A deep field holds up the engine for a while, so it waits until the pick has come to rest.
constexpr int restMilliseconds = 150;

/// "7×7" for an image, otherwise a count.
QString extentText(const Shape& shape, const Ints& indices) {
    const View view = defaultView(shape);
    if (view.rows == noAxis) {
        return formatCount(std::ssize(indices));
    }
    const auto extentAlong = [&](int axis) {
        const int64_t stride = shape.strides()[axis];
        const int64_t size = shape[axis];
        if (std::ssize(indices) == shape.count()) {
            return size;
        }
        const auto coordinate = [=](int64_t index) { return index / stride % size; };
        const auto [first, last] = std::ranges::minmax(indices, {}, coordinate);
        return coordinate(last) - coordinate(first) + 1;
    };
    return QString("%1×%2").arg(extentAlong(view.rows)).arg(extentAlong(view.columns));
}

} // namespace

struct FieldView::Field {
    /// Of several inputs, the one that is read most.
    static Field of(Run& run, const Element& element);

    TensorRecord record;
    Tensor input;
    std::shared_ptr<const Ints> indices;
    QString caption;
};

FieldView::Field FieldView::Field::of(Run& run, const Element& element) {
    std::vector<Region> regions = receptiveField(run, element);
    const auto region = std::ranges::max_element(regions, {}, [](const Region& candidate) {
        return std::pair(candidate.indices.size(), candidate.tensor.spec.shape.count());
    });
    if (region == regions.end() || region->indices.empty()) {
        return {};
    }
    const QString extent = extentText(region->tensor.spec.shape, region->indices);
    return {region->tensor, run.tensor(region->tensor),
            std::make_shared<const Ints>(std::move(region->indices)), "field " + extent};
}

FieldView::FieldView(Session& session, QWidget* parent)
    : QWidget(parent), session_(session),
      caption_(new theme::ElidedLabel(theme::Role::MutedText, theme::Font::Small)),
      picture_(new PictureView(session)) {
    setToolTip("Receptive field: the part of the model's input that the picked element depends on");
    caption_->setToolTip(toolTip());
    caption_->setObjectName("fieldCaption");
    caption_->setAlignment(Qt::AlignHCenter);
    picture_->setObjectName("fieldPicture");
    picture_->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(caption_);
    layout->addWidget(picture_, 1);
    rest_.setSingleShot(true);
    rest_.setInterval(restMilliseconds);
    connect(&rest_, &QTimer::timeout, this, &FieldView::findField);
    connect(picture_, &PictureView::picked, this, [this](int64_t index) {
        emit operandChosen({input_, index});
    });
}

void FieldView::setElement(const std::optional<Element>& element) {
    if (element && element_ && element->tensor == element_->tensor &&
        element->index == element_->index) {
        return;
    }
    element_ = element;
    session_.cancel(this, "field");
    if (element) {
        caption_->setText("field …");
        picture_->setFootprint(nullptr);
        rest_.start();
    } else {
        rest_.stop();
        showField({});
    }
}

void FieldView::findField() {
    session_.withRun(
        this, "field", [element = *element_](Run& run) { return Field::of(run, element); },
        [this](const Field& field) { showField(field); },
        [this](const Error& /*error*/) { showField({.caption = "field unknown"}); });
}

void FieldView::showField(const Field& field) {
    caption_->setText(field.caption);
    picture_->setFootprint(field.indices);
    if (std::exchange(input_, field.record) != field.record) {
        picture_->setTensor(field.input);
    }
}

} // namespace kernelscope
