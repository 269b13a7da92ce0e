#pragma once

#include <QWidget>

namespace kernelscope {

class Session;

/// Opening and saving as the user meets them: dialogs, drops, recent files, and the question
/// about unsaved edits.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(Session& session, QWidget* window);

    void chooseAndOpen();
    /// A model, a project, an input, or a model together with its weights and inputs.
    void openFiles(const QStringList& paths);
    /// A model that has not run yet is run on them.
    void useInputs(const QStringList& paths);
    /// Also runs it, so that its pictures show.
    void openSample(const QString& path);
    void restore(const QString& recoveryFile);

    /// Each is false if the user backs out or the file cannot be written.
    bool save();
    bool saveAs();
    bool settleUnsavedEdits();

    /// The newest first.
    static QStringList recentFiles();
    void forgetRecentFiles();

signals:
    void recentFilesChanged();

private:
    bool saveTo(const QString& path);
    void highlightSample(const QString& path);
    void remember(const QString& path);

    Session& session_;
    QWidget* window_;
    /// Dropped with the model that is opening.
    QStringList waitingInputs_;
    bool runWhenFed_ = false;
};

struct Sample {
    const char* path;
    const char* title;
    const char* summary;
    const char* picture;
    /// The node to look at first.
    const char* highlight;
};

inline constexpr std::array samples{
    Sample{":/samples/mirror.pbtxt", "The mirror",
           "A photo is flipped, summed by an AddN that takes three passes, and filtered by a "
           "convolution.",
           ":/samples/coffee.jpg", "filters"},
};

} // namespace kernelscope
