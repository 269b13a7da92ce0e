#pragma once

#include "ui/session/session.h"
#include "ui/shell/main_window.h"

#include <QTemporaryDir>

class QAbstractItemView;

namespace kernelscope::testing {

/// The real window on the real backends, shown, with the user's settings in a temporary folder.
/// Whatever acts on it also waits until it is idle again. Asking for what is not there throws,
/// which fails the test.
class TestWindow {
public:
    struct Options {
        bool withGl = true;
        /// Starts as a second launch would, with what the last window left behind.
        bool keepSettings = false;
    };

    TestWindow() : TestWindow(Options()) {}
    explicit TestWindow(Options options);

    Session session;
    MainWindow window;

    /// Opens a model or a project, without running it.
    void open(const QString& path);
    /// The same for a text GraphDef, which is written to path("model.pbtxt").
    void openText(const std::string& text);
    /// The mirror, run to its end.
    void openSample();

    /// Waits until nothing is loading, running or waiting to be painted.
    void settle();
    /// To the widget with the focus, so that shortcuts work.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}, int times = 1);
    /// Replaces a field's text by typing, and presses Enter.
    void type(QWidget* field, const QString& text);
    /// In the middle, unless a point is given.
    void click(QWidget* widget, QPoint point = {});
    /// The visible button with this text or accessible name.
    void clickButton(const QString& text);
    /// Opens a menu of the menu bar, or of a button, and clicks an item. Leave out the "&".
    void choose(const QString& menu, const QString& item);
    void choose(QWidget* menuButton, const QString& item);
    void drop(const QStringList& paths);

    /// Brings a panel to the front, and gives it.
    template <typename Panel = QWidget>
    Panel* panel(const QString& title) {
        return find<Panel>({}, reveal(title));
    }
    /// By type and, if it is not null, by object name.
    template <typename Widget = QWidget>
    Widget* find(const QString& name = {}, const QWidget* parent = nullptr) const {
        auto* found = (parent != nullptr ? parent : &window)->findChild<Widget*>(name);
        require(found != nullptr, "there is no {} named '{}'", Widget::staticMetaObject.className(),
                name.toStdString());
        return found;
    }

    /// Of the main graph.
    NodeRef node(const std::string& name) const;
    void select(const std::string& name);
    /// Node names; empty if there is none.
    QString currentName() const;
    QString selectedName() const;
    /// The node's first output at the position.
    Tensor tensorOf(const std::string& name);

    /// The text of the label with this object name, such as "status".
    QString text(const QString& label, const QWidget* parent = nullptr) const;
    /// Empty while that banner is hidden.
    QString banner(const QString& name = "errorBanner") const;

    /// In a folder that lasts as long as this does.
    QString path(const QString& name) const { return folder_.filePath(name); }
    QString write(const QString& name, std::string_view contents) const;

private:
    QWidget* reveal(const QString& title);

    QTemporaryDir folder_;
};

/// Every row of a view, with its cells joined by " | ".
QStringList rowsOf(const QAbstractItemView* view);

} // namespace kernelscope::testing
