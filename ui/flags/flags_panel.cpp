#include "ui/flags/flags_panel.h"

#include "ui/flags/flag_editor.h"
#include "ui/session/session.h"
#include "ui/session/settings.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QGridLayout>

namespace kernelscope {
namespace {

/// Shows only while the flag differs from its default, and so also marks it as changed.
QToolButton* makeResetButton(Session& session, const FlagDefinition& definition) {
    QToolButton* button =
        theme::button({}, "Back to " + toQString(Flags().text(definition.flag)), "restart");
    button->setProperty("quiet", true);
    QSizePolicy policy = button->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    button->setSizePolicy(policy);
    button->hide();
    QObject::connect(button, &QToolButton::clicked, button, [&session, &definition] {
        Flags flags = session.flags();
        flags.set(definition.flag, definition.defaultValue);
        session.settings().setFlags(flags);
    });
    QObject::connect(&session, &Session::flagsChanged, button, [&session, &definition, button] {
        button->setVisible(session.flags().value(definition.flag) != definition.defaultValue);
    });
    return button;
}

} // namespace

FlagsPanel::FlagsPanel(Session& session) {
    using theme::Role;
    auto* content = new QWidget;
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins(theme::margin, theme::spacing, theme::margin, theme::spacing);
    grid->setHorizontalSpacing(theme::margin);
    grid->setVerticalSpacing(3);
    int row = 0;
    for (const FlagDefinition& definition : flagDefinitions()) {
        QLabel* name = theme::label(toQString(definition.name), Role::MutedText, theme::Font::Mono);
        name->setTextInteractionFlags(Qt::TextSelectableByMouse);
        auto* meaning = new theme::ElidedLabel(Role::MutedText, theme::Font::Body, Qt::ElideRight);
        meaning->setText(toQString(definition.description));
        grid->addWidget(theme::label(toQString(definition.title)), row, 0);
        grid->addWidget(makeFlagEditor(session, definition.flag), row, 1);
        grid->addWidget(makeResetButton(session, definition), row, 2);
        grid->addWidget(name, row, 3);
        grid->addWidget(meaning, row, 4);
        ++row;
    }
    grid->setColumnStretch(4, 1);
    grid->setRowStretch(row, 1);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(theme::scrolling(content));
}

} // namespace kernelscope
