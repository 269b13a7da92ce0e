#include "ui/explain/field_view.h"

#include "ui/session/session.h"
#include "ui/tensor/picture_view.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>

namespace kernelscope {
namespace {

struct Field {
    TensorRecord record;
    Tensor input;
    std::shared_ptr<const Ints> indices;
    QString caption;
};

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

/// Of several inputs, the one that is read most.
Field fieldOf(Run& run, const Element& element) {
    std::vector<Region> regions = receptiveField(run, element);
    const auto region = std::ranges::max_element(
        regions, {}, [](const Region& candidate) { return candidate.indices.size(); });
    if (region == regions.end() || region->indices.empty()) {
        return {};
    }
    const QString extent = extentText(region->tensor.spec.shape, region->indices);
    return {region->tensor, run.tensor(region->tensor),
            std::make_shared<const Ints>(std::move(region->indices)), "field " + extent};
}

} // namespace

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
    connect(picture_, &PictureView::picked, this, [this](int64_t index) {
        emit operandChosen({input_, index});
    });
}

void FieldView::setElement(const std::optional<Element>& element) {
    const auto display = [this](const Field& field) {
        caption_->setText(field.caption);
        picture_->setFootprint(field.indices);
        if (std::exchange(input_, field.record) != field.record) {
            picture_->setTensor(field.input);
        }
    };
    if (!element) {
        session_.cancel(this, "field");
        display({});
        return;
    }
    session_.withRun(
        this, "field", [element = *element](Run& run) { return fieldOf(run, element); }, display,
        [display](const Error& /*error*/) { display({.caption = "field unknown"}); });
}

} // namespace kernelscope
