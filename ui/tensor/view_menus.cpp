#include "ui/tensor/view_menus.h"

#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QMenu>

namespace kernelscope {
namespace {

QString nameOf(View::Mode mode, const View& view) {
    switch (mode) {
    case View::Mode::Rgb:
        return "RGB";
    case View::Mode::Grid:
        return "Channels";
    case View::Mode::Filters:
        return "Filters";
    case View::Mode::Bars:
        return "Bars";
    default:
        return view.channels == noAxis ? "Picture" : "One channel";
    }
}

QIcon swatchOf(ColourMap map) {
    const ColourTable& table = colourTable(map);
    const QImage strip(reinterpret_cast<const uchar*>(table.data()), static_cast<int>(table.size()),
                       1, QImage::Format_RGB32);
    return QPixmap::fromImage(strip.scaled(32, 20));
}

} // namespace

ViewMenus::ViewMenus(ViewSettings& settings, QWidget* parent)
    : QWidget(parent), settings_(settings),
      layout_(theme::menuButton("Picture", "How the tensor is laid out")),
      colours_(theme::menuButton("Colours", "Colour map, range and overlay")) {
    layout_->setObjectName("layoutMenu");
    colours_->setObjectName("colourMenu");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(theme::spacing - 2);
    row->addWidget(layout_);
    row->addWidget(colours_);
    connect(layout_->menu(), &QMenu::aboutToShow, this, &ViewMenus::fillLayoutMenu);
    connect(colours_->menu(), &QMenu::aboutToShow, this, &ViewMenus::fillColourMenu);
}

void ViewMenus::setExhibit(const Exhibit& exhibit, bool hasPhoto) {
    const bool drawable = exhibit.value && exhibit.value->count() > 0;
    layout_->setEnabled(drawable);
    if (drawable) {
        spec_ = exhibit.value->spec();
        hint_ = exhibit.hint;
        hasPhoto_ = hasPhoto;
        const View now = view();
        layout_->setText(showsTable() ? "Table" : nameOf(now.mode, now));
        colours_->setText(
            now.mode == View::Mode::Rgb ? "Range" : toQString(toString(settings_.mapFor(hint_))));
    }
    colours_->setEnabled(drawable && !showsTable());
}

QAction* ViewMenus::addChoice(QMenu* menu, const QString& text, bool chosen,
                              std::function<void()> choose) {
    QAction* action = menu->addAction(text);
    action->setCheckable(true);
    action->setChecked(chosen);
    // A menu left open during a step is about the tensor before.
    connect(action, &QAction::triggered, this,
            [this, spec = spec_, hint = hint_, choose = std::move(choose)] {
                if (spec == spec_ && hint == hint_) {
                    choose();
                    emit changed();
                }
            });
    return action;
}

void ViewMenus::fillLayoutMenu() {
    QMenu* menu = layout_->menu();
    qDeleteAll(menu->findChildren<QMenu*>());
    menu->clear();
    const View now = view();
    for (const View::Mode mode : modesFor(spec_.shape, now)) {
        addChoice(menu, nameOf(mode, now), mode == now.mode && !showsTable(), [this, mode] {
            View next = view();
            next.mode = mode;
            settings_.setView(spec_.shape, hint_, next);
            settings_.table = false;
        })->setEnabled(spec_.dtype != DType::String);
    }
    addChoice(menu, "Table", showsTable(), [this] { settings_.table = true; });
    if (spec_.shape.rank() < 2) {
        return;
    }
    menu->addSeparator();
    addAxisMenu("Rows from", &View::rows);
    addAxisMenu("Columns from", &View::columns);
    if (spec_.shape.rank() > 2) {
        addAxisMenu("Channels from", &View::channels);
    }
    addChoice(menu, "Default layout", false, [this] {
        settings_.setView(spec_.shape, hint_, defaultView(spec_.shape, hint_));
        settings_.table = false;
    });
}

void ViewMenus::addAxisMenu(const QString& title, int View::*role) {
    QMenu* menu = layout_->menu()->addMenu(title);
    for (int axis = 0; axis < spec_.shape.rank(); ++axis) {
        const QString text = QString("Axis %1, of size %2").arg(axis).arg(spec_.shape[axis]);
        addChoice(menu, text, view().*role == axis, [this, role, axis] {
            settings_.setView(spec_.shape, hint_, withAxis(spec_.shape, view(), role, axis));
        });
    }
}

void ViewMenus::fillColourMenu() {
    QMenu* menu = colours_->menu();
    menu->clear();
    const View::Mode mode = view().mode;
    if (mode != View::Mode::Rgb) {
        for (const ColourMap map : colourMaps) {
            const bool chosen = map == settings_.mapFor(hint_);
            addChoice(menu, toQString(toString(map)), chosen, [this, map] {
                settings_.setMap(hint_, map);
            })->setIcon(chosen ? QIcon() : swatchOf(map));
        }
        menu->addSeparator();
    }
    const auto addRule = [&](const QString& text, RangeRule rule) {
        return addChoice(menu, text, rule == settings_.rangeRule && !settings_.fixedRange,
                         [this, rule] {
                             settings_.rangeRule = rule;
                             settings_.fixedRange.reset();
                         });
    };
    addRule("Automatic range", RangeRule::Automatic);
    addRule("From least to greatest", RangeRule::Full);
    addRule("A range for each channel", RangeRule::EachTile)->setEnabled(mode != View::Mode::Bars);
    menu->addSeparator();
    addChoice(menu, "Over the input photo", settings_.overPhoto, [this] {
        settings_.overPhoto = !settings_.overPhoto;
    })->setEnabled(hasPhoto_ || settings_.overPhoto);
}

} // namespace kernelscope
