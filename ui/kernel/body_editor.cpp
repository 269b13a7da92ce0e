#include "ui/kernel/body_editor.h"

#include "ui/kernel/glsl_editor.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QRegularExpression>
#include <QShortcut>
#include <QTextBlock>

namespace kernelscope {
namespace {

/// Of a body that serves many ops, the line from 0 at which this program's branch starts. Zero for
/// any other body.
int branchTakenBy(const ShaderSource& shader) {
    static const QRegularExpression test(R"(^#(?:el)?if defined\((\w+)\))");
    const QString text = toQString(shader.text);
    const QStringList lines = toQString(shader.body).split('\n');
    int otherwise = 0;
    bool afterTest = false;
    for (int line = 0; line < lines.size(); ++line) {
        if (const QRegularExpressionMatch match = test.match(lines[line]); match.hasMatch()) {
            if (text.contains("#define " + match.captured(1) + '\n')) {
                return line + 1;
            }
            afterTest = true;
        } else if (lines[line].startsWith("#else") && std::exchange(afterTest, false)) {
            otherwise = line + 1;
        }
    }
    return otherwise;
}

} // namespace

BodyEditor::BodyEditor(Session& session)
    : session_(session), editor_(new GlslEditor),
      state_(new theme::ElidedLabel(theme::Role::MutedText, theme::Font::Body, Qt::ElideRight)),
      error_(theme::label({}, theme::Role::Error)),
      apply_(theme::button("Apply", "Compile this body and repeat the run with it (Ctrl+Enter)")),
      revert_(theme::button("Revert", "Go back to the built-in body")) {
    editor_->setObjectName("shaderBody");
    editor_->setAccessibleName("Shader body");
    editor_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    error_->setObjectName("shaderError");
    error_->setWordWrap(true);
    error_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    error_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    error_->setContentsMargins(theme::margin, theme::spacing, theme::margin, 0);
    apply_->setProperty("primary", true);

    QHBoxLayout* row = theme::toolRow();
    row->addWidget(state_, 1);
    row->addWidget(revert_);
    row->addWidget(apply_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(editor_, 1);
    layout->addWidget(error_);
    layout->addLayout(row);

    auto* shortcut = new QShortcut(this);
    shortcut->setKeys({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
    shortcut->setContext(Qt::WidgetWithChildrenShortcut);
    connect(shortcut, &QShortcut::activated, apply_, &QToolButton::click);
    connect(apply_, &QToolButton::clicked, this, &BodyEditor::apply);
    connect(revert_, &QToolButton::clicked, this, &BodyEditor::revert);
    connect(editor_, &GlslEditor::textChanged, this, &BodyEditor::noteTyping);
    connect(&session, &Session::shaderEditsChanged, this, &BodyEditor::load);
    connect(&session, &Session::shaderRejected, this, &BodyEditor::reject);
}

void BodyEditor::showShader(const ShaderSource& shader) {
    if (shader.name != name_) {
        name_ = shader.name;
        builtIn_ = toQString(session_.builtInShaderBody(name_));
        branch_ = 0;
        load();
    }
    const int branch = std::min(branchTakenBy(shader), editor_->blockCount() - 1);
    if (std::exchange(branch_, branch) != branch && branch > 0 && editor_->errorLine() == 0) {
        editor_->setTextCursor(QTextCursor(editor_->document()->findBlockByNumber(branch)));
        editor_->centerCursor();
    }
}

QString BodyEditor::bodyInUse() const {
    const auto edit = session_.shaderEdits().find(name_);
    return edit == session_.shaderEdits().end() ? builtIn_ : toQString(edit->second).remove('\r');
}

void BodyEditor::load() {
    const auto draft = drafts_.find(name_);
    editor_->setCode(draft == drafts_.end() ? bodyInUse() : QString(draft->second));
    const auto rejection = rejections_.find(name_);
    editor_->markError(rejection == rejections_.end() ? 0 : rejection->second.line);
    noteTyping();
}

void BodyEditor::noteTyping() {
    if (const QString text = editor_->toPlainText(); text != bodyInUse()) {
        drafts_[name_] = text;
    } else {
        drafts_.erase(name_);
        rejections_.erase(name_);
        editor_->markError(0);
    }
    showState();
}

void BodyEditor::showState() {
    const bool typed = drafts_.contains(name_);
    const bool edited = session_.shaderEdits().contains(name_);
    const auto rejection = rejections_.find(name_);
    const bool rejected = rejection != rejections_.end();
    apply_->setEnabled(typed);
    revert_->setEnabled(typed || edited);
    error_->setText(rejected ? rejection->second.message : QString());
    error_->setVisible(rejected);

    const QString name = toQString(name_);
    if (rejected) {
        state_->setText("The last good program is still in use.");
    } else if (typed) {
        state_->setText("Not applied yet.");
    } else {
        state_->setText(edited ? "Every " + name + " pass runs your body."
                               : "Edit it to change every " + name + " pass.");
    }
}

void BodyEditor::apply() {
    rejections_.erase(name_);
    editor_->markError(0);
    showState();
    if (const QString body = editor_->toPlainText(); body == builtIn_) {
        session_.revertShader(name_);
    } else {
        session_.applyShader(name_, body.toStdString());
    }
}

void BodyEditor::revert() {
    // As an edit, so that Undo brings the user's text back.
    QTextCursor all(editor_->document());
    all.select(QTextCursor::Document);
    all.insertText(builtIn_);
    editor_->moveCursor(QTextCursor::Start);
    apply();
}

void BodyEditor::reject(const QString& name, const QString& cause, int line) {
    rejections_[name.toStdString()] = {formatSentence(cause.toStdString()), line};
    load();
}

} // namespace kernelscope
