#pragma once

#include "core/run/run.h"
#include "ui/tensor/subject.h"

#include <QFrame>

class QAction;
class QLabel;
class QToolButton;

namespace kernelscope {

/// A menu that replaces a tensor, after which the run continues with the new values.
class WhatIfMenu : public QObject {
    Q_OBJECT

public:
    WhatIfMenu(Session& session, QWidget* parent);

    QToolButton* button() const { return button_; }
    /// `reader` is the step on view. `channel` counts along `channelAxis`, if there is one.
    void setExhibit(const Exhibit& exhibit, const StepPtr& reader, int channelAxis,
                    int64_t channel);

private:
    /// With the tensor's present value; empty if it has none.
    std::optional<Replacement> replacement() const;
    void chooseFile();
    void replaceWith(Replacement replacement, std::function<Tensor(const Tensor&)> change);

    Session& session_;
    QToolButton* button_;
    QAction* zeroChannel_;
    Exhibit exhibit_;
    StepPtr reader_;
    int channelAxis_ = noAxis;
    int64_t channel_ = 0;
};

/// Says which tensors are replaced, and undoes that. It hides itself when none is.
class WhatIfBanner : public QFrame {
    Q_OBJECT

public:
    explicit WhatIfBanner(Session& session, QWidget* parent = nullptr);

private:
    void refresh();

    Session& session_;
    QLabel* text_;
};

} // namespace kernelscope
