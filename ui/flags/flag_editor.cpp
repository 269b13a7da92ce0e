#include "ui/flags/flag_editor.h"

#include "ui/session/session.h"
#include "ui/session/settings.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QCheckBox>
#include <QMetaProperty>
#include <QSpinBox>
#include <QWheelEvent>

namespace kernelscope {
namespace {

/// Scrolling past it must not change a flag.
class SteadySpinBox : public QSpinBox {
protected:
    void wheelEvent(QWheelEvent* event) override {
        if (hasFocus()) {
            QSpinBox::wheelEvent(event);
        } else {
            event->ignore();
        }
    }
};

int toInt(int64_t value) {
    return static_cast<int>(std::min<int64_t>(value, std::numeric_limits<int>::max()));
}

} // namespace

QWidget* makeFlagEditor(Session& session, Flag flag) {
    const FlagDefinition& definition = definitionOf(flag);
    const auto set = [&session, flag](int value) {
        Flags flags = session.flags();
        flags.set(flag, value);
        session.settings().setFlags(flags);
    };

    QWidget* editor = nullptr;
    if (definition.type == FlagDefinition::Type::Boolean) {
        editor = new QCheckBox;
        QObject::connect(static_cast<QCheckBox*>(editor), &QCheckBox::toggled, editor, set);
    } else {
        auto* spinBox = new SteadySpinBox;
        spinBox->setRange(toInt(definition.minimum), toInt(definition.maximum));
        // Typing 100 must not pass through 1 and 10, which would evict.
        spinBox->setKeyboardTracking(false);
        spinBox->setFocusPolicy(Qt::StrongFocus);
        spinBox->setFixedWidth(76);
        QObject::connect(spinBox, &QSpinBox::valueChanged, spinBox, set);
        editor = spinBox;
    }
    editor->setObjectName(toQString(definition.name));
    editor->setAccessibleName(toQString(definition.title));
    editor->setToolTip(theme::plainToolTip(
        toQString(fmt::format("{}\nDefault: {}", definition.name, Flags().text(flag)))));

    const auto follow = [&session, flag, editor] {
        const QSignalBlocker blocker(editor);
        editor->metaObject()->userProperty().write(editor, toInt(session.flags().value(flag)));
    };
    QObject::connect(&session, &Session::flagsChanged, editor, follow);
    follow();
    return editor;
}

} // namespace kernelscope
