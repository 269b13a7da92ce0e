#include "tests/support/registry.h"

#include <QApplication>

#ifdef __SANITIZE_ADDRESS__
/// Keeps the OpenGL driver loaded, so that the leak check can tell its memory from ours.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
#endif

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    return kernelscope::testing::runTests(argc, argv);
}
