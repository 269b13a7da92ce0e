#include "ui/kernel/glsl_editor.h"

#include "core/ops/op_table.h"
#include "ui/theme/theme.h"

#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace kernelscope {
namespace {

using theme::colour;

constexpr int indentWidth = 4;

class GlslHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override {
        static const QRegularExpression token(
            R"((//.*|/\*.*?(?:\*/|$))|(^\s*#\s*\w+))"
            R"(|\b(if|else|for|while|do|return|break|continue|switch|case|default|const|in|out)"
            R"(|inout|uniform|layout|buffer|shared|struct|readonly|writeonly|restrict|precise)\b)"
            R"(|\b(void|bool|u?int|float|[biu]?vec[234]|mat[234](?:x[234])?|[iu]?samplerBuffer)"
            R"(|[A-Z][a-z]\w*)\b|(\b\d[\w.]*|\B\.\d\w*|\btrue\b|\bfalse\b)|(\w+(?=\s*\()))");
        // In the order of the groups above.
        const std::array inks{colour(theme::Role::FaintText), colour(OpKind::Normalization),
                              colour(OpKind::Layout),         colour(OpKind::Reduction),
                              colour(theme::Role::Warning),   colour(theme::Role::Link)};

        qsizetype start = 0;
        bool inComment = previousBlockState() == 1;
        if (inComment) {
            const qsizetype end = text.indexOf("*/");
            inComment = end < 0;
            start = inComment ? text.size() : end + 2;
            setFormat(0, static_cast<int>(start), inks.front());
        }
        for (const QRegularExpressionMatch& match : token.globalMatch(text, start)) {
            setFormat(static_cast<int>(match.capturedStart()),
                      static_cast<int>(match.capturedLength()),
                      inks[match.lastCapturedIndex() - 1]);
            inComment =
                match.capturedView().startsWith(u"/*") && !match.capturedView().endsWith(u"*/");
        }
        setCurrentBlockState(inComment ? 1 : 0);
    }
};

} // namespace

GlslEditor::GlslEditor() : gutter_(new QWidget(this)) {
    setFont(theme::font(theme::Font::Mono));
    setLineWrapMode(NoWrap);
    setTabStopDistance(indentWidth * fontMetrics().horizontalAdvance(' '));
    setViewportMargins(fontMetrics().horizontalAdvance("000") + 2 * theme::spacing, 0, 0, 0);
    gutter_->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));

    auto* highlighter = new GlslHighlighter(document());
    connect(theme::notifier(), &theme::Notifier::changed, this, [this, highlighter] {
        highlighter->rehighlight();
        markError(errorLine());
    });
}

void GlslEditor::setCode(const QString& code) {
    if (code != toPlainText()) {
        markError(0);
        setPlainText(code);
    }
}

void GlslEditor::markError(int line) {
    if (line <= 0) {
        setExtraSelections({});
        return;
    }
    QTextEdit::ExtraSelection mark;
    mark.cursor = QTextCursor(document()->findBlockByNumber(std::min(line, blockCount()) - 1));
    mark.format.setBackground(colour(theme::Role::ErrorFill));
    mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    setExtraSelections({mark});
    if (textCursor().block() != mark.cursor.block()) {
        setTextCursor(mark.cursor);
    }
    ensureCursorVisible();
}

int GlslEditor::errorLine() const {
    return extraSelections().isEmpty() ? 0 : extraSelections().front().cursor.blockNumber() + 1;
}

bool GlslEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == gutter_ && event->type() == QEvent::Paint) {
        paintGutter();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void GlslEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    gutter_->setGeometry(0, viewport()->y(), viewport()->x(), viewport()->height());
    // The message about an error takes its room from the editor.
    if (errorLine() > 0) {
        ensureCursorVisible();
    }
}

void GlslEditor::keyPressEvent(QKeyEvent* event) {
    const bool plain = !isReadOnly() && event->modifiers() == Qt::NoModifier;
    if (plain && event->key() == Qt::Key_Tab) {
        insertPlainText(QString(indentWidth - textCursor().positionInBlock() % indentWidth, ' '));
    } else if (plain && event->key() == Qt::Key_Return) {
        static const QRegularExpression indent("^ *");
        const QString line = textCursor().block().text().left(textCursor().positionInBlock());
        insertPlainText('\n' + indent.match(line).captured() +
                        QString(line.endsWith('{') ? indentWidth : 0, ' '));
        ensureCursorVisible();
    } else if (plain && event->key() == Qt::Key_Escape) {
        // Tab indents, so the keyboard needs another way out.
        focusNextChild();
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void GlslEditor::paintGutter() {
    QPainter painter(gutter_);
    painter.setFont(font());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        if (line.top() > gutter_->height()) {
            break;
        }
        const int number = block.blockNumber() + 1;
        const bool wrong = number == errorLine();
        painter.setPen(colour(wrong ? theme::Role::Error : theme::Role::FaintText));
        painter.drawText(QRectF(0, line.top(), gutter_->width() - theme::spacing, line.height()),
                         Qt::AlignRight, (wrong ? "▸" : "") + QString::number(number));
    }
}

} // namespace kernelscope
