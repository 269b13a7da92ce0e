#include "core/run/flags.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

using namespace kernelscope;
using namespace kernelscope::testing;

class FlagsTest : public QObject {
    Q_OBJECT

private slots:
    void definitionsStandInTheOrderOfTheEnum() {
        for (const FlagDefinition& definition : flagDefinitions()) {
            QCOMPARE(definitionOf(flagNamed(definition.name)).name, definition.name);
        }
    }

    void aBadValueIsRefusedAndTheOldOneStays() {
        Flags flags;
        VERIFY_ERROR(flags.assign("TOPOLOGICAL_SORT_CACHE_MAX_ENTRIES=-1"), "at least 0");
        VERIFY_ERROR(flags.assign("WEBGL_MAX_TEXTURES_IN_SHADER=1"), "at least 2");
        VERIFY_ERROR(flags.assign("WEBGL_MAX_TEXTURES_IN_SHADER=2.5"), "whole number");
        VERIFY_ERROR(flags.assign("WEBGL_PACK=maybe"), "true or false");
        VERIFY_ERROR(flags.assign("WEBGL_PACK"), "needs a value");
        VERIFY_ERROR(flags.assign("WEBGL_PAKC=true"), "unknown flag 'WEBGL_PAKC'.*WEBGL_PACK");
        QVERIFY(flags == Flags());
    }

    void aHookRunsOnlyWhenItsFlagChanges() {
        FlagRegistry registry;
        std::vector<int64_t> seen;
        registry.onChange(Flag::OrderCacheEntries, [&](int64_t value) { seen.push_back(value); });
        Flags flags;
        for (const char* assignment :
             {"WEBGL_PACK=false", "TOPOLOGICAL_SORT_CACHE_MAX_ENTRIES=3", "WEBGL_PACK=true"}) {
            flags.assign(assignment);
            registry.update(flags);
        }
        QCOMPARE(seen, std::vector<int64_t>{3});
    }
};

KERNELSCOPE_TEST(FlagsTest)

#include "flags_test.moc"
