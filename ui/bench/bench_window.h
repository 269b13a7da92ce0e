#pragma once

#include "ui/bench/bench_stage.h"

class QProgressBar;

namespace kernelscope {

class Banner;
class BenchEditor;
class BenchForm;

/// The kernel bench: one op on one picture, run in every way, with no model.
class BenchWindow : public QWidget {
    Q_OBJECT

public:
    BenchWindow(Session& session, QWidget* parent);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeMiddle();
    void start();
    /// One version at a time, so that a change need not wait for all of them.
    void runNext(const RunSetup& setup, BenchRound round);
    void finish(BenchRound round);

    Session& session_;
    BenchForm* form_;
    BenchStage* stage_;
    BenchEditor* editor_;
    QLabel* title_;
    QProgressBar* progress_;
    Banner* error_;
};

} // namespace kernelscope
