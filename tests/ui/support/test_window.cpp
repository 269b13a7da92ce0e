#include "tests/ui/support/test_window.h"

#include "core/debug/stepping.h"
#include "core/support/files.h"
#include "gpu/gl_backend.h"
#include "ui/session/document.h"
#include "ui/session/requests.h"
#include "ui/session/run_controller.h"
#include "ui/shell/dock_area.h"
#include "ui/shell/file_commands.h"
#include "ui/theme/format.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QDockWidget>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QTest>
#include <QToolButton>
#include <QWindow>

namespace kernelscope::testing {
namespace {

constexpr int patienceMilliseconds = 120'000;

/// Runs before the session is made, which reads these folders.
Backends prepare(TestWindow::Options options) {
    static const QTemporaryDir home;
    QCoreApplication::setOrganizationName("kernelscope");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, home.filePath("config"));
    qputenv("XDG_DATA_HOME", home.filePath("data").toUtf8());
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    if (!options.keepSettings) {
        QSettings().clear();
        QDir(home.filePath("data")).removeRecursively();
    }
    MainWindow::applyRememberedTheme();
    if (!options.withGl) {
        return {};
    }
    const bool qtHasGl = QApplication::platformName() != "offscreen";
    return {qtHasGl ? qtGlBackendFactory() : makeHeadlessGlBackend, builtInShaderBody};
}

QAction* actionNamed(const QWidget* menu, const QString& text) {
    for (QAction* action : menu->actions()) {
        if (action->text().remove('&').section('\t', 0, 0) == text) {
            return action;
        }
    }
    refuse("the menu has no item '{}'", text.toStdString());
}

void clickItem(QMenu* menu, const QString& item) {
    menu->popup({100, 100});
    QAction* action = actionNamed(menu, item);
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
    menu->hide();
}

} // namespace

TestWindow::TestWindow(Options options) : session(prepare(options)), window(session) {
    window.resize(1400, 900);
    window.show();
    require(QTest::qWaitForWindowExposed(&window), "the window did not appear");
    settle();
}

void TestWindow::open(const QString& path) {
    session.document().open(path.toStdString());
    settle();
}

void TestWindow::openText(const std::string& text) {
    open(write("model.pbtxt", text));
}

void TestWindow::openSample() {
    window.files().openSample(samples.front().path);
    settle();
}

void TestWindow::settle() {
    const QDeadlineTimer deadline(patienceMilliseconds);
    // Painting asks for more work, so it takes a few quiet rounds to be sure.
    for (int quietRounds = 0; quietRounds < 4;) {
        require(!deadline.hasExpired(), "the window never became idle");
        QTest::qWait(3);
        const bool idle =
            session.controller().isPlaying() ? session.requests().isIdle() : session.isIdle();
        quietRounds = idle ? quietRounds + 1 : 0;
    }
}

void TestWindow::press(Qt::Key key, Qt::KeyboardModifiers modifiers, int times) {
    for (int time = 0; time < times; ++time) {
        // There may be no window manager, and other tests may share the display.
        QApplication::setActiveWindow(&window);
        QWidget* focus = window.focusWidget();
        QTest::keyClick(focus != nullptr ? focus : &window, key, modifiers);
        settle();
    }
}

void TestWindow::type(QWidget* field, const QString& text) {
    QApplication::setActiveWindow(field->window());
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Backspace);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
    settle();
}

void TestWindow::click(QWidget* widget, QPoint point) {
    QTest::mouseClick(widget, Qt::LeftButton, {}, point);
    settle();
}

void TestWindow::clickButton(const QString& text) {
    for (QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
        if (button->isVisible() &&
            (button->text().remove('&') == text || button->accessibleName() == text)) {
            click(button);
            return;
        }
    }
    refuse("no button '{}' is in view", text.toStdString());
}

void TestWindow::choose(const QString& menu, const QString& item) {
    clickItem(actionNamed(window.menuBar(), menu)->menu(), item);
    settle();
}

void TestWindow::choose(QWidget* menuButton, const QString& item) {
    clickItem(qobject_cast<QToolButton*>(menuButton)->menu(), item);
    settle();
}

void TestWindow::drop(const QStringList& paths) {
    QList<QUrl> urls;
    std::ranges::transform(paths, std::back_inserter(urls), QUrl::fromLocalFile);
    QMimeData data;
    data.setUrls(urls);
    const QPoint middle = window.rect().center();
    QDragEnterEvent enter(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.windowHandle(), &enter);
    QDropEvent drop(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.windowHandle(), &drop);
    settle();
}

QWidget* TestWindow::reveal(const QString& title) {
    window.docks().reveal(title);
    settle();
    return find<QDockWidget>(title)->widget();
}

NodeRef TestWindow::node(const std::string& name) const {
    return {mainGraph, session.model()->resolve(name).node};
}

void TestWindow::select(const std::string& name) {
    session.select({mainGraph, node(name).node});
    settle();
}

QString TestWindow::currentName() const {
    const StepPtr step = session.currentStep();
    return step ? toQString(session.node(nodeOf(*step)).name) : QString();
}

QString TestWindow::selectedName() const {
    const Session::Selection selection = session.selection();
    return selection.isValid() ? toQString(session.node(selection.owner()).name) : QString();
}

Tensor TestWindow::tensorOf(const std::string& name) {
    const StepPtr step = session.stepOf(node(name));
    require(step && !step->outputs.empty(), "'{}' has no output at the position", name);
    std::optional<Tensor> result;
    session.requestTensor(&window, "test", step->outputs.front(),
                          [&](Tensor tensor) { result = std::move(tensor); });
    settle();
    require(result.has_value(), "the tensor of '{}' never came", name);
    return *result;
}

QString TestWindow::text(const QString& label, const QWidget* parent) const {
    return find<QLabel>(label, parent)->text();
}

QString TestWindow::banner(const QString& name) const {
    const QWidget* widget = find(name);
    return widget->isVisible() ? text("message", widget) : QString();
}

QString TestWindow::write(const QString& name, std::string_view contents) const {
    writeFile(path(name).toStdString(), contents);
    return path(name);
}

QStringList rowsOf(const QAbstractItemView* view) {
    const QAbstractItemModel* model = view->model();
    QStringList rows;
    for (int row = 0; row < model->rowCount(); ++row) {
        QStringList cells;
        for (int column = 0; column < model->columnCount(); ++column) {
            cells << model->index(row, column).data().toString();
        }
        rows << cells.join(" | ");
    }
    return rows;
}

} // namespace kernelscope::testing
