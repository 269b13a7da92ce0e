#include "app/window_command.h"

#include "app/command.h"
#include "app/terminal.h"

namespace kernelscope {

int runWindowCommand(int /*argc*/, char** /*argv*/) {
    notify("this build has no window; see `kernelscope --help`");
    return static_cast<int>(ExitStatus::MachineFailed);
}

} // namespace kernelscope
