#pragma once

#include "core/analysis/explain.h"

#include <QTimer>
#include <QWidget>

class QLabel;

namespace kernelscope {

class PictureView;
class Session;

/// The receptive field: the part of the model's input that an element depends on.
class FieldView : public QWidget {
    Q_OBJECT

public:
    explicit FieldView(Session& session, QWidget* parent = nullptr);

    /// It is blank without an element, and for one that depends on no input.
    void setElement(const std::optional<Element>& element);

signals:
    void operandChosen(const kernelscope::Element& element);

private:
    struct Field;
    void findField();
    void showField(const Field& field);

    Session& session_;
    std::optional<Element> element_;
    QTimer rest_;
    TensorRecord input_;
    QLabel* caption_;
    PictureView* picture_;
};

} // namespace kernelscope
