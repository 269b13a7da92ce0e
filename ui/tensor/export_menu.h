#pragma once

#include "ui/tensor/drawing.h"

#include <QObject>

class QToolButton;

namespace kernelscope {

class Session;

/// A menu that saves a tensor: its picture as PNG, or its values as .npy or CSV.
class ExportMenu : public QObject {
    Q_OBJECT

public:
    ExportMenu(Session& session, QWidget* parent);

    QToolButton* button() const { return button_; }
    /// `aspect` is that of the frame, so that a grid wraps as it does on the screen.
    void setPicture(const QString& name, std::optional<Picture> picture, double aspect);

private:
    using Writer = std::function<void(const std::string& path, const Picture&, double aspect)>;
    void addFormat(const QString& text, const QString& suffix, Writer write);

    Session& session_;
    QToolButton* button_;
    QString name_;
    std::optional<Picture> picture_;
    double aspect_ = 1;
};

} // namespace kernelscope
