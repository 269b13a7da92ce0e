#pragma once

#include <QPlainTextEdit>

namespace kernelscope {

/// Highlighted GLSL with line numbers.
class GlslEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    GlslEditor();

    /// Keeps the cursor and what can be undone, if the text is the same.
    void setCode(const QString& code);
    /// Marks a line, counted from 1, and moves to it. Zero marks none.
    void markError(int line);
    int errorLine() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void paintGutter();

    QWidget* gutter_;
};

} // namespace kernelscope
