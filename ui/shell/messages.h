#pragma once

#include <QWidget>

namespace kernelscope {

class Banner;
class Error;
class Session;

/// The banners: one for errors and findings, one for the inputs, and one for each standing offer.
class Messages : public QWidget {
    Q_OBJECT

public:
    explicit Messages(Session& session);

    /// Offers the shader edits of a window that hung or crashed, if there are any.
    void offerRecovery();

signals:
    void restoreRequested(const QString& recoveryFile);

private:
    Banner* addBanner(const QString& name);
    void showError(const Error& error);
    void showInputError();
    void showFinding();
    void offerReload();
    void linkToNode(const std::string& name);

    Session& session_;
    Banner* general_;
    Banner* input_;
    Banner* reload_;
    Banner* recovery_;
    Banner* backend_;
    /// The general banner is about the run, and goes with it.
    bool aboutRun_ = false;
};

} // namespace kernelscope
