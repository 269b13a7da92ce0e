#pragma once

#include "core/bench/bench_ops.h"
#include "core/input/inputs.h"

#include <QWidget>

class QFormLayout;
class QLabel;
class QToolButton;
class QTreeView;

namespace kernelscope {

namespace theme {
class DropDown;
}

/// What goes on the bench: an op, its attributes and a picture.
class BenchForm : public QWidget {
    Q_OBJECT

public:
    BenchForm();

    const BenchOp& op() const { return benchOps()[op_]; }
    /// Each op keeps its own while others are tried.
    const BenchValues& values() const { return values_[op_]; }
    /// For prepareInput().
    Port pictureTarget() const;
    InputSource pictureSource() const;
    void setPicturePath(const std::string& path);

signals:
    void changed();

private:
    QLayout* makePictureForm();
    void chooseOp(int index);
    QWidget* makeEditor(const BenchAttribute& attribute);

    int op_ = 0;
    std::vector<BenchValues> values_;
    std::string picturePath_;
    QLabel* summary_;
    QFormLayout* attributes_;
    QToolButton* file_ = nullptr;
    theme::DropDown* size_ = nullptr;
    theme::DropDown* channels_ = nullptr;
    theme::DropDown* range_ = nullptr;
};

} // namespace kernelscope
