#pragma once

#include "core/support/files.h"

#include <QFileInfo>
#include <QTemporaryDir>

namespace kernelscope::testing {

/// A folder for the files that a test makes, removed with the object.
class ScratchFolder {
public:
    std::string path(const std::string& name = {}) const {
        return folder_.filePath(QString::fromStdString(name)).toStdString();
    }

    /// Gives the file's path.
    std::string write(const std::string& name, std::string_view contents) const {
        makeFolder(QFileInfo(QString::fromStdString(path(name))).path().toStdString());
        writeFile(path(name), contents);
        return path(name);
    }

private:
    QTemporaryDir folder_;
};

/// Numbers as a little-endian file holds them.
template <typename T>
std::string bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

} // namespace kernelscope::testing
