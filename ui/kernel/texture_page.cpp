#include "ui/kernel/texture_page.h"

#include "ui/node/detail_table.h"
#include "ui/session/session.h"
#include "ui/tensor/element_text.h"
#include "ui/tensor/picture_view.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>

#include <cstring>

namespace kernelscope {
namespace {

int64_t texelCount(const TensorSpec& spec, int width) {
    return (spec.shape.count() + width - 1) / width;
}

/// A row of texels holds a row of the image if it can, which keeps the picture recognisable.
int64_t texelsInRow(const TensorSpec& spec, int width) {
    constexpr int64_t thinnest = 16;
    const int rank = spec.shape.rank();
    const int64_t texels = texelCount(spec, width);
    const int64_t imageRow = spec.shape.count(rank - (rank > 2 ? 2 : 1), rank);
    const int64_t row = imageRow / width;
    if (imageRow % width == 0 && row * row <= thinnest * texels && texels <= thinnest * row * row) {
        return row;
    }
    return static_cast<int64_t>(std::ceil(std::sqrt(static_cast<double>(texels))));
}

/// The elements as [rows, texels, values in a texel], with zeros after the last.
Picture storedPicture(const Tensor& tensor, int width) {
    const int64_t columns = std::max<int64_t>(1, texelsInRow(tensor.spec(), width));
    const Shape shape{(texelCount(tensor.spec(), width) + columns - 1) / columns, columns, width};
    const View view{width == 1 ? View::Mode::Channel : View::Mode::Rgb, 0, 1, 2, noAxis, {0, 0, 0}};
    if (shape.count() == tensor.count()) {
        return {tensor.reshaped(shape), view, ColourMap::Grey};
    }
    Tensor padded = Tensor::zeros({tensor.dtype(), shape});
    std::memcpy(padded.writableData(), tensor.data(), tensor.spec().bytes());
    return {padded, view, ColourMap::Grey};
}

} // namespace

TexturePage::TexturePage(Session& session)
    : session_(session), choice_(new theme::DropDown({}, "Which texture to show")),
      format_(new theme::ElidedLabel(theme::Role::MutedText, theme::Font::Body, Qt::ElideRight)),
      picture_(new PictureView(session)), texel_(new DetailTable) {
    QHBoxLayout* row = theme::toolRow();
    row->addWidget(choice_);
    row->addWidget(format_, 1);
    auto* body = new QHBoxLayout;
    body->setContentsMargins(theme::margin, 0, 0, theme::spacing);
    body->addWidget(picture_, 1);
    body->addWidget(texel_, 1);
    texel_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(row);
    layout->addLayout(body, 1);

    connect(choice_, &theme::DropDown::chosen, this, &LazyPanel::invalidate);
    connect(picture_, &PictureView::picked, this, [this](int64_t index) {
        picture_->setPick(index);
        showTexel(index / width_);
    });
}

void TexturePage::showStage(const Stage* stage) {
    records_.clear();
    if (stage) {
        QStringList choices;
        records_ = stage->pass->inputs;
        records_.push_back(stage->pass->output);
        packed_ = stage->pass->packedInputs;
        packed_.push_back(stage->pass->shader->packed);
        for (const QString& name : stage->inputNames) {
            choices << QString("Texture %1: ").arg(choices.size()) +
                           fontMetrics().elidedText(name, Qt::ElideLeft, 130);
        }
        choices << "Output";
        // An edit repeats the run, and whoever was watching the output wants to see it again.
        const bool onOutput = choice_->text() == choices.back();
        choice_->setChoices(choices);
        choice_->setCurrentIndex(onOutput ? static_cast<int>(choices.size()) - 1 : 0);
    }
    tensor_.reset();
    session_.cancel(this, "texels");
    invalidate();
}

const TensorRecord& TexturePage::record() const {
    return records_[choice_->currentIndex()];
}

void TexturePage::refresh() {
    tensor_.reset();
    texel_->clear();
    if (records_.empty()) {
        return;
    }
    const TensorSpec& spec = record().spec;
    width_ = packed_[choice_->currentIndex()] ? 4 : 1;
    format_->setText(toQString(toLabel(spec)) + " in " +
                     formatCount(texelCount(spec, width_), width_ == 4 ? "RGBA texel" : "R texel") +
                     (width_ == 4 ? ", packed" : ", unpacked"));
    session_.withRun(
        this, "texels",
        [record = record(), width = width_](Run& run) {
            const Tensor tensor = run.tensor(record);
            return std::pair(tensor, storedPicture(tensor, width));
        },
        [this](const std::pair<Tensor, Picture>& result) {
            tensor_ = result.first;
            picture_->setPicture(result.second);
            picture_->setPick({});
            showTexel(0);
        },
        [this](const Error& error) {
            picture_->setTensor({});
            format_->setText(formatSentence(error.cause()));
        });
}

void TexturePage::showTexel(int64_t texel) {
    if (!tensor_) {
        return;
    }
    texel_->clear();
    texel_->addHeading("Texel " + formatCount(texel));
    constexpr std::array components{"red", "green", "blue", "alpha"};
    for (int component = 0; component < width_; ++component) {
        const int64_t index = texel * width_ + component;
        if (index < tensor_->count()) {
            texel_->addRow(components[component], elementText(*tensor_, index, 5),
                           coordinatesText(tensor_->shape(), index));
        } else {
            texel_->addRow(components[component], "unused");
        }
    }
}

} // namespace kernelscope
