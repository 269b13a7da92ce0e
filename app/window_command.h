#pragma once

namespace kernelscope {

/// Opens the window, and gives the exit status.
int runWindowCommand(int argc, char** argv);

} // namespace kernelscope
