#include "ui/bench/bench_editor.h"

#include "ui/kernel/glsl_editor.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QSettings>
#include <QShortcut>

namespace kernelscope {
namespace {

using theme::Role;

QString keyOf(const std::string& shader) {
    return "bench/body" + toQString(shader);
}

} // namespace

BenchEditor::BenchEditor(Session& session)
    : session_(session), chooser_(new theme::DropDown({}, "The shader to edit", "Shader: ")),
      code_(new GlslEditor), error_(theme::label({}, Role::Error)),
      state_(new theme::ElidedLabel(Role::MutedText, theme::Font::Body, Qt::ElideRight)),
      useInModel_(theme::button("Use in the model", "Run the open model with this body too")),
      revert_(theme::button("Revert", "Go back to the built-in body")),
      apply_(theme::button("Apply", "Run this body as the edited version (Ctrl+Enter)")) {
    code_->setObjectName("benchBody");
    code_->setAccessibleName("Shader body");
    error_->setObjectName("benchShaderError");
    error_->setWordWrap(true);
    error_->setContentsMargins(theme::margin, theme::spacing, theme::margin, 0);
    apply_->setProperty("primary", true);

    QHBoxLayout* header = theme::toolRow();
    header->addWidget(chooser_);
    header->addStretch();
    header->addWidget(useInModel_);
    QHBoxLayout* footer = theme::toolRow();
    footer->addWidget(state_, 1);
    footer->addWidget(revert_);
    footer->addWidget(apply_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(header);
    column->addWidget(code_, 1);
    column->addWidget(error_);
    column->addLayout(footer);

    auto* shortcut = new QShortcut(this);
    shortcut->setKeys({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
    connect(shortcut, &QShortcut::activated, apply_, &QToolButton::click);
    connect(apply_, &QToolButton::clicked, this, &BenchEditor::apply);
    connect(revert_, &QToolButton::clicked, this, &BenchEditor::revert);
    connect(useInModel_, &QToolButton::clicked, this,
            [this] { session_.applyShader(name(), edits_.at(name())); });
    connect(chooser_, &theme::DropDown::chosen, this, &BenchEditor::load);
    connect(code_, &GlslEditor::textChanged, this, &BenchEditor::noteTyping);
    connect(&session, &Session::modelChanged, this, &BenchEditor::noteTyping);
    load();
}

void BenchEditor::offer(const QStringList& names) {
    if (std::exchange(names_, names) != names) {
        chooser_->setChoices(names);
        load();
    }
}

std::string BenchEditor::name() const {
    return names_.value(chooser_->currentIndex()).toStdString();
}

QString BenchEditor::builtIn() const {
    return names_.isEmpty() ? QString() : toQString(session_.builtInShaderBody(name()));
}

void BenchEditor::load() {
    setEnabled(!names_.isEmpty());
    code_->setCode(QSettings().value(keyOf(name()), builtIn()).toString());
    code_->markError(0);
    error_->hide();
    noteTyping();
}

void BenchEditor::noteTyping() {
    const QString text = code_->toPlainText();
    const bool isBuiltIn = text == builtIn();
    const bool edited = edits_.contains(name());
    const bool applied = edited ? text == toQString(edits_.at(name())) : isBuiltIn;
    if (isBuiltIn) {
        QSettings().remove(keyOf(name()));
    } else {
        QSettings().setValue(keyOf(name()), text);
    }
    apply_->setEnabled(!applied);
    revert_->setEnabled(edited || !isBuiltIn);
    useInModel_->setEnabled(edited && session_.model());
    state_->setText(names_.isEmpty() ? "No shader ran."
                    : !applied       ? "Not applied yet."
                    : edited         ? "The edited version runs this."
                                     : "Edit it to add a version.");
}

void BenchEditor::apply() {
    QSettings().sync();
    const std::string body = code_->toPlainText().toStdString();
    const auto adopt = [this, shader = name(), body](const std::optional<ShaderError>& error) {
        if (shader == name()) {
            code_->markError(error ? error->line() : 0);
            error_->setVisible(error.has_value());
        }
        if (error) {
            const QString line = error->line() > 0 ? QString("Line %1: ").arg(error->line()) : "";
            error_->setText(line + toQString(error->cause()));
            return;
        }
        edits_[shader] = body;
        if (body == session_.builtInShaderBody(shader)) {
            edits_.erase(shader);
        }
        noteTyping();
        emit editsChanged();
    };
    session_.checkShader(this, name(), body, adopt);
}

void BenchEditor::revert() {
    // As an edit, so that Undo brings the user's text back.
    code_->selectAll();
    code_->insertPlainText(builtIn());
    code_->moveCursor(QTextCursor::Start);
    apply();
}

} // namespace kernelscope
