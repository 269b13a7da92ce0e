#pragma once

#include "ui/tensor/subject.h"
#include "ui/tensor/view_settings.h"

#include <QWidget>

class QMenu;
class QToolButton;

namespace kernelscope {

/// Two buttons whose menus edit the view settings: how a tensor is laid out, and its colours.
class ViewMenus : public QWidget {
    Q_OBJECT

public:
    explicit ViewMenus(ViewSettings& settings, QWidget* parent = nullptr);

    /// The tensor that choices are made for, and whether the run has a photo to lay it over.
    void setExhibit(const Exhibit& exhibit, bool hasPhoto);

    QToolButton* layoutButton() const { return layout_; }
    QToolButton* colourButton() const { return colours_; }

signals:
    void changed();

private:
    void fillLayoutMenu();
    void addAxisMenu(const QString& title, int View::*role);
    void fillColourMenu();
    QAction* addChoice(QMenu* menu, const QString& text, bool chosen, std::function<void()> choose);
    View view() const { return settings_.viewFor(spec_.shape, hint_); }
    bool showsTable() const { return settings_.table || spec_.dtype == DType::String; }

    ViewSettings& settings_;
    TensorSpec spec_;
    ViewHint hint_ = ViewHint::None;
    bool hasPhoto_ = false;
    QToolButton* layout_;
    QToolButton* colours_;
};

} // namespace kernelscope
