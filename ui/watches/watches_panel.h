#pragma once

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace kernelscope {

class Session;
class WatchCard;

/// The tensors that stay in view across steps and runs.
class WatchesPanel : public QWidget {
    Q_OBJECT

public:
    explicit WatchesPanel(Session& session);

private:
    void refresh();

    Session& session_;
    QVBoxLayout* list_;
    QLabel* empty_;
    std::vector<WatchCard*> cards_;
};

} // namespace kernelscope
