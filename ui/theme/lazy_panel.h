#pragma once

#include <QWidget>

namespace kernelscope {

/// A panel that does no work while it is hidden, and catches up when it is shown.
class LazyPanel : public QWidget {
public:
    using QWidget::QWidget;

    /// Connect to this whatever can change what the panel shows.
    void invalidate() {
        stale_ = !isVisible();
        if (!stale_) {
            refresh();
        }
    }

protected:
    virtual void refresh() = 0;

    void showEvent(QShowEvent* /*event*/) override {
        if (stale_) {
            invalidate();
        }
    }

private:
    bool stale_ = true;
};

} // namespace kernelscope
