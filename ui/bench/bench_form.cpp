#include "ui/bench/bench_form.h"

#include "core/support/files.h"
#include "ui/compare/file_dialogs.h"
#include "ui/theme/format.h"
#include "ui/theme/table_model.h"
#include "ui/theme/widgets.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QTreeView>

namespace kernelscope {
namespace {

using theme::Role;

constexpr std::array<int64_t, 5> sizes{16, 64, 256, 512, 1024};
constexpr int firstSize = 2;
constexpr std::array<int64_t, 3> channelCounts{3, 4, 1};
constexpr std::array<Preprocessing::Range, 3> ranges{{{0, 1}, {-1, 1}, {0, 255}}};
constexpr int labelWidth = 66;

QFormLayout* makeForm() {
    auto* form = new QFormLayout;
    form->setSpacing(theme::spacing - 2);
    return form;
}

void addRow(QFormLayout& form, const QString& name, QWidget* editor) {
    QLabel* label = theme::label(name, Role::MutedText);
    label->setMinimumWidth(labelWidth);
    editor->setObjectName(name);
    editor->setAccessibleName(name);
    editor->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    form.addRow(label, editor);
}

} // namespace

BenchForm::BenchForm()
    : values_(benchOps().size()), summary_(theme::label({}, Role::MutedText)),
      attributes_(makeForm()) {
    auto* rows = new TableModel({"Op"}, this);
    rows->setRows(static_cast<int>(benchOps().size()), [](int row, int /*column*/, int role) {
        return role == Qt::DisplayRole ? toQString(benchOps()[row].name) : QVariant();
    });
    QTreeView* list = theme::listView();
    list->setObjectName("benchOps");
    list->setModel(rows);
    list->setCurrentIndex(rows->index(0, 0));
    connect(list->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) { chooseOp(std::max(index.row(), 0)); });

    summary_->setWordWrap(true);
    summary_->setAlignment(Qt::AlignTop);
    // Of one height for every op, so that the list stays still under the pointer.
    auto* opPart = new QWidget;
    opPart->setFixedHeight(fontMetrics().height() * 12);
    auto* opColumn = new QVBoxLayout(opPart);
    opColumn->setContentsMargins({});
    opColumn->addWidget(summary_);
    opColumn->addLayout(attributes_);
    opColumn->addStretch();

    auto* settings = new QVBoxLayout;
    settings->setContentsMargins(theme::margin, theme::spacing, theme::margin, theme::margin);
    settings->setSpacing(theme::spacing);
    settings->addWidget(opPart);
    settings->addLayout(makePictureForm());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(list, 1);
    column->addLayout(settings);
    chooseOp(0);
}

QLayout* BenchForm::makePictureForm() {
    file_ = theme::button("Built-in photo…", "Choose a picture, or drop one on the bench");
    connect(file_, &QToolButton::clicked, this, [this] {
        askToOpen(this, FileKind::Input, [this](const std::string& path) { setPicturePath(path); });
    });
    QStringList sizeNames;
    for (const int64_t size : sizes) {
        sizeNames << QString("%1×%1").arg(size);
    }
    size_ = new theme::DropDown(sizeNames, "The picture is cropped and scaled to this size");
    size_->setCurrentIndex(firstSize);
    channels_ = new theme::DropDown({"3, RGB", "4, RGBA", "1, grey"},
                                    "Some shaders pack only channels that come in fours");
    range_ = new theme::DropDown({"0…1", "−1…1", "0…255"}, "What black and white become");
    for (const theme::DropDown* dropDown : {size_, channels_, range_}) {
        connect(dropDown, &theme::DropDown::chosen, this, &BenchForm::changed);
    }
    QFormLayout* form = makeForm();
    addRow(*form, "Picture", file_);
    addRow(*form, "Size", size_);
    addRow(*form, "Channels", channels_);
    addRow(*form, "Range", range_);
    return form;
}

Port BenchForm::pictureTarget() const {
    const int64_t size = sizes[size_->currentIndex()];
    return {.name = "picture",
            .dtype = DType::Float32,
            .shape = Shape{1, size, size, channelCounts[channels_->currentIndex()]}};
}

InputSource BenchForm::pictureSource() const {
    return {.path = picturePath_,
            .preprocessing = {.range = ranges[range_->currentIndex()], .fit = Fit::Crop}};
}

void BenchForm::setPicturePath(const std::string& path) {
    picturePath_ = path;
    file_->setText(theme::plainCaption(
        fontMetrics().elidedText(toQString(fileName(path)), Qt::ElideMiddle, 120)));
    emit changed();
}

void BenchForm::chooseOp(int index) {
    op_ = index;
    summary_->setText(toQString(op().summary()));
    while (attributes_->rowCount() > 0) {
        attributes_->removeRow(0);
    }
    for (const BenchAttribute& attribute : op().attributes) {
        addRow(*attributes_, toQString(attribute.name), makeEditor(attribute));
    }
    emit changed();
}

QWidget* BenchForm::makeEditor(const BenchAttribute& attribute) {
    const double value = values_[op_].try_emplace(attribute.name, attribute.initial).first->second;
    const auto set = [this, &attribute](double chosen) {
        values_[op_][attribute.name] = chosen;
        emit changed();
    };
    if (attribute.choices.empty()) {
        auto* spinBox = new QDoubleSpinBox;
        spinBox->setDecimals(attribute.whole ? 0 : 2);
        spinBox->setSingleStep(attribute.whole || attribute.maximum > 10 ? 1 : 0.1);
        spinBox->setRange(attribute.minimum, attribute.maximum);
        spinBox->setValue(value);
        spinBox->setKeyboardTracking(false);
        connect(spinBox, &QDoubleSpinBox::valueChanged, this, set);
        return spinBox;
    }
    QStringList choices;
    std::ranges::transform(attribute.choices, std::back_inserter(choices), toQString);
    auto* dropDown = new theme::DropDown(choices, {});
    dropDown->setCurrentIndex(static_cast<int>(value));
    connect(dropDown, &theme::DropDown::chosen, this, set);
    return dropDown;
}

} // namespace kernelscope
