#pragma once

#include <QObject>

#include <functional>
#include <memory>
#include <string_view>

namespace kernelscope::testing {

bool registerTest(std::string_view file, std::function<std::unique_ptr<QObject>()> create);

/// Runs the class that the first argument names, as in `core/plan/order`, and hands the other
/// arguments to Qt Test. With no argument, runs every class.
int runTests(int argc, char** argv);

} // namespace kernelscope::testing

/// Makes a Qt Test class known under the path of its file.
#define KERNELSCOPE_TEST(Class)                                                                    \
    [[maybe_unused]] static const bool registered##Class =                                         \
        ::kernelscope::testing::registerTest(__FILE__, [] { return std::make_unique<Class>(); });
