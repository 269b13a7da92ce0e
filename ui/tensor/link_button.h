#pragma once

#include "ui/theme/theme.h"

#include <QAbstractButton>

namespace kernelscope {

/// Plain text that can be clicked, and that shrinks with "…" rather than widening its panel.
class LinkButton : public QAbstractButton {
    Q_OBJECT

public:
    explicit LinkButton(theme::Role role, theme::Font font, QWidget* parent = nullptr);

    /// Unlike setText(), takes no "&" for a mnemonic.
    void setCaption(const QString& caption);
    const QString& caption() const { return caption_; }

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    theme::Role role_;
    QString caption_;
};

} // namespace kernelscope
