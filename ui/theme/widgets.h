#pragma once

#include "ui/theme/theme.h"

#include <QLabel>
#include <QToolButton>

class QHBoxLayout;
class QTreeView;

/// Small widgets that make all panels look like one product. Text is never taken for markup.
namespace kernelscope::theme {

/// Wider than the icon, since a tool button leaves no gap before its text.
constexpr QSize iconBesideText(22, 16);

QLabel* label(const QString& text = {}, Role role = Role::Text, Font font = Font::Body);
/// Recolours any label, now and in later modes.
void setRole(QLabel* label, Role role);

/// Centred, wrapped words that say what would fill an empty panel.
QLabel* emptyState(const QString& text);

/// For setToolTip and Qt::ToolTipRole: shows the text as it is, with its line breaks.
QString plainToolTip(const QString& text);
/// For menus, tabs and buttons, which take "&" for a mnemonic.
QString plainCaption(QString text);

/// A row for a panel's title and buttons, with the usual margins.
QHBoxLayout* toolRow();
/// A button with text, an icon, or both.
QToolButton* button(const QString& text, const QString& toolTip, const QString& iconName = {});
/// A button that opens its menu(), which is empty at first.
QToolButton* menuButton(const QString& text, const QString& toolTip);

/// Lets the content scroll where its panel is too small for it.
QWidget* scrolling(QWidget* content);

/// A flat list or table with whole-row selection and rows of one height, which keeps it quick.
QTreeView* listView();

/// One line that shrinks with "…" rather than widening its panel. Its tooltip has the whole text.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(Role role = Role::Text, Font font = Font::Body,
                         Qt::TextElideMode mode = Qt::ElideMiddle);

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode mode_;
};

/// A button that shows one of several choices, and opens a menu of them: "Viridis ▾".
class DropDown : public QToolButton {
    Q_OBJECT

public:
    /// The prefix stands before the choice on the button: "Colour: ".
    DropDown(const QStringList& choices, const QString& toolTip, QString prefix = {});

    void setChoices(const QStringList& choices);
    int currentIndex() const { return current_; }
    /// Does not emit chosen().
    void setCurrentIndex(int index);

signals:
    void chosen(int index);

private:
    QString prefix_;
    int current_ = -1;
};

} // namespace kernelscope::theme
