#include "ui/tensor/slice_bar.h"

#include "ui/tensor/value_table.h"
#include "ui/theme/widgets.h"

#include <QGridLayout>
#include <QSlider>
#include <QSpinBox>

namespace kernelscope {
namespace {

constexpr int pickersInRow = 2;

QString nameOf(const View& view, int axis) {
    if (axis == view.channels) {
        return "channel";
    }
    if (axis == view.filters) {
        return "filter";
    }
    return axis == view.rows ? "row" : QString("axis %1").arg(axis);
}

} // namespace

SliceBar::SliceBar(QWidget* parent) : QWidget(parent) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setHorizontalSpacing(2 * theme::spacing);
    grid->setVerticalSpacing(4);
    hide();
}

void SliceBar::addPicker() {
    const auto place = static_cast<int>(pickers_.size());
    const Picker picker{new QWidget, theme::label({}, theme::Role::MutedText),
                        new QSlider(Qt::Horizontal), new QSpinBox};
    auto* row = new QHBoxLayout(picker.box);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(picker.name);
    row->addWidget(picker.slider, 1);
    row->addWidget(picker.number);
    connect(picker.slider, &QSlider::valueChanged, picker.number, &QSpinBox::setValue);
    connect(picker.number, &QSpinBox::valueChanged, this,
            [this, place](int position) { emit moved(pickers_[place].axis, position); });
    static_cast<QGridLayout*>(layout())->addWidget(picker.box, place / pickersInRow,
                                                   place % pickersInRow);
    pickers_.push_back(picker);
}

void SliceBar::setView(const Shape& shape, const View& view, bool paged) {
    size_t used = 0;
    for (int axis = 0; axis < shape.rank() && shape.count() > 0; ++axis) {
        const bool tooLong = paged && shape[axis] > ValueTable::longestAxis;
        if (shape[axis] == 1 || (view.spans(axis) && !tooLong)) {
            continue;
        }
        if (used == pickers_.size()) {
            addPicker();
        }
        Picker& picker = pickers_[used++];
        const QSignalBlocker quietSlider(picker.slider);
        const QSignalBlocker quietNumber(picker.number);
        const auto last = static_cast<int>(shape[axis] - 1);
        const auto position = static_cast<int>(view.position[axis]);
        picker.axis = axis;
        picker.name->setText(nameOf(view, axis));
        picker.slider->setRange(0, last);
        picker.slider->setValue(position);
        picker.slider->setAccessibleName(picker.name->text());
        picker.number->setRange(0, last);
        picker.number->setValue(position);
        picker.number->setAccessibleName(picker.name->text());
        picker.box->setToolTip(QString("Position along axis %1, from 0 to %2%3")
                                   .arg(axis)
                                   .arg(last)
                                   .arg(axis == view.channels ? " ([ and ])" : ""));
    }
    for (size_t place = 0; place < pickers_.size(); ++place) {
        pickers_[place].box->setVisible(place < used);
    }
    setVisible(used > 0);
}

} // namespace kernelscope
