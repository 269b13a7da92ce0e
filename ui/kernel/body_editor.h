#pragma once

#include "core/run/trace.h"

#include <QWidget>

#include <map>

class QLabel;
class QToolButton;

namespace kernelscope {

class GlslEditor;
class Session;

/// The part of a shader that can be replaced, with Apply and Revert. What has been typed but not
/// applied is kept while other shaders are shown.
class BodyEditor : public QWidget {
    Q_OBJECT

public:
    explicit BodyEditor(Session& session);

    void showShader(const ShaderSource& shader);

private:
    struct Rejection {
        QString message;
        int line = 0;
    };

    QString bodyInUse() const;
    void load();
    void noteTyping();
    void showState();
    void apply();
    void revert();
    void reject(const QString& name, const QString& cause, int line);

    Session& session_;
    GlslEditor* editor_;
    QLabel* state_;
    QLabel* error_;
    QToolButton* apply_;
    QToolButton* revert_;

    std::string name_;
    QString builtIn_;
    /// The line that was last scrolled to.
    int branch_ = 0;
    std::map<std::string, QString> drafts_;
    std::map<std::string, Rejection> rejections_;
};

} // namespace kernelscope
