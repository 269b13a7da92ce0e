#include "core/project/recovery.h"

#include "core/support/files.h"

#include <QDir>
#include <QUuid>

namespace kernelscope {

Recovery::Recovery(std::string folder)
    : folder_(std::move(folder)),
      path_(QString::fromStdString(
          fmt::format("{}/{}.{}", folder_, QUuid::createUuid().toString(QUuid::Id128).toStdString(),
                      projectSuffix))),
      lock_(path_ + ".lock") {}

Recovery::~Recovery() {
    remove();
}

void Recovery::save(const Project& project) {
    makeFolder(folder_);
    if (!lock_.isLocked()) {
        lock_.tryLock();
    }
    // It reopens at the start, so that a shader that hung is not run again at once.
    Project atStart = project;
    atStart.position = {};
    saveProject(atStart, path_.toStdString());
}

void Recovery::remove() {
    QFile::remove(path_);
}

std::string Recovery::findAbandoned() const {
    const QDir folder(QString::fromStdString(folder_));
    const QString pattern = QString::fromStdString(fmt::format("*.{}", projectSuffix));
    for (const QFileInfo& file : folder.entryInfoList({pattern}, QDir::Files, QDir::Time)) {
        QLockFile lock(file.filePath() + ".lock");
        // However old it is, a lock stands for as long as its process does.
        lock.setStaleLockTime(0);
        if (lock.tryLock()) {
            return file.filePath().toStdString();
        }
    }
    return {};
}

Project Recovery::adopt(const std::string& path) {
    Project project = loadProject(path);
    save(project);
    QFile::remove(QString::fromStdString(path));
    return project;
}

} // namespace kernelscope
