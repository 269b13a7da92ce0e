#pragma once

#include "core/debug/watches.h"
#include "core/run/trace.h"

#include <QFrame>

class QLabel;

namespace kernelscope {

class Session;

/// One watched tensor as it is at the position. Until the run comes to it, the last picture
/// stays, faded.
class WatchCard : public QFrame {
public:
    WatchCard(Session& session, Watch watch);

    const Watch& watch() const { return watch_; }

protected:
    void showEvent(QShowEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void select();
    void refresh();
    void showAbsence(const QString& reason);

    Session& session_;
    Watch watch_;
    std::optional<TensorRecord> shown_;
    QLabel* picture_;
    QLabel* spec_;
    QLabel* values_;
    QLabel* note_;
};

} // namespace kernelscope
