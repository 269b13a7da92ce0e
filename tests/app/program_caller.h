#pragma once

#include "tests/support/scratch_folder.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace kernelscope::testing {

struct Outcome {
    int status = -1;
    std::string out;
    std::string errors;

    QJsonObject json() const {
        return QJsonDocument::fromJson(QByteArray::fromStdString(out)).object();
    }
};

/// Runs the real program in a scratch folder, with no display.
class ProgramCaller {
protected:
    Outcome call(const QString& arguments) {
        environment_.remove("DISPLAY");
        environment_.remove("WAYLAND_DISPLAY");
        QProcess process;
        process.setProcessEnvironment(environment_);
        process.setWorkingDirectory(QString::fromStdString(folder_.path()));
        process.start(KERNELSCOPE_PROGRAM, arguments.split(' '));
        const bool exited =
            process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
        return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
                process.readAllStandardError().toStdString()};
    }

    ScratchFolder folder_;
    QProcessEnvironment environment_ = QProcessEnvironment::systemEnvironment();
};

} // namespace kernelscope::testing
