#pragma once

#include <QStatusBar>
#include <QTimer>

class QLabel;
class QSlider;
class QToolButton;

namespace kernelscope {

class Commands;
class Session;

/// Where the run is, a scrubber over all of it, progress, and the state of the engine.
class StatusBar : public QStatusBar {
public:
    StatusBar(Session& session, const Commands& commands);

private:
    QWidget* makeTransport(const Commands& commands);
    QWidget* makeProgress();
    void refresh();
    void refreshScrubber();
    void refreshProgress();

    Session& session_;
    QTimer noticeTimer_;
    QTimer progressTimer_;
    QLabel* status_;
    QLabel* changes_;
    QLabel* order_;
    QLabel* buffers_;
    QLabel* renderer_;
    QSlider* scrubber_;
    QWidget* transport_;
    QToolButton* cancel_;
    QWidget* progress_;
};

} // namespace kernelscope
