#pragma once

#include "core/picture/view.h"

#include <QWidget>

class QLabel;
class QSlider;
class QSpinBox;

namespace kernelscope {

/// A picker for each axis that a view does not span. It hides itself when there is none.
class SliceBar : public QWidget {
    Q_OBJECT

public:
    explicit SliceBar(QWidget* parent = nullptr);

    /// With `paged`, a spanned axis too long for a table also gets a picker.
    void setView(const Shape& shape, const View& view, bool paged);

signals:
    void moved(int axis, int64_t position);

private:
    struct Picker {
        QWidget* box;
        QLabel* name;
        QSlider* slider;
        QSpinBox* number;
        int axis = noAxis;
    };
    void addPicker();

    std::vector<Picker> pickers_;
};

} // namespace kernelscope
