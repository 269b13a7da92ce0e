#include "tests/support/registry.h"

#include <QApplication>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    return kernelscope::testing::runTests(argc, argv);
}
