#pragma once

#include "core/project/project.h"

#include <QLockFile>

namespace kernelscope {

/// A copy of the project that outlives a hang or a crash. It is removed on a clean exit.
class Recovery {
public:
    /// Each window has its own file in the folder, which is made when it is first needed.
    explicit Recovery(std::string folder);
    ~Recovery();

    void save(const Project& project);
    void remove();

    /// The newest file left by a window that is no longer running; empty if there is none.
    std::string findAbandoned() const;
    /// Takes such a file for this window's own, and gives its project.
    Project adopt(const std::string& path);

private:
    std::string folder_;
    QString path_;
    QLockFile lock_;
};

} // namespace kernelscope
