#include "tests/support/registry.h"

#include <QTest>

#include <map>

namespace kernelscope::testing {
namespace {

auto& registry() {
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> classes;
    return classes;
}

} // namespace

bool registerTest(std::string_view file, std::function<std::unique_ptr<QObject>()> create) {
    const QString path = QString::fromUtf8(file.data(), std::ssize(file));
    registry()[path.section("tests/", -1).remove("_test.cpp")] = std::move(create);
    return true;
}

int runTests(int argc, char** argv) {
    QStringList arguments(argv, argv + argc);
    const QString wanted = argc > 1 ? arguments.takeAt(1) : QString();
    if (argc > 1 && !registry().contains(wanted)) {
        qCritical("There is no test named %s.", qPrintable(wanted));
        return 1;
    }
    int failures = 0;
    for (const auto& [name, create] : registry()) {
        if (wanted.isEmpty() || name == wanted) {
            failures += QTest::qExec(create().get(), arguments);
        }
    }
    return failures == 0 ? 0 : 1;
}

} // namespace kernelscope::testing
