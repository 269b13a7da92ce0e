#include "core/plan/order_cache.h"
#include "tests/support/messages.h"
#include "tests/support/model_builder.h"
#include "tests/support/registry.h"

using namespace kernelscope;
using namespace kernelscope::testing;

class OrderCacheTest : public QObject {
    Q_OBJECT

    static ModelPtr chain() {
        return ModelBuilder()
            .input("x")
            .node("a", "Neg", {"x"})
            .node("b", "Neg", {"a"})
            .node("c", "Neg", {"b"})
            .build();
    }

    /// Looks up one fetch for each letter, and gives "H" or "M" for each.
    std::string lookUp(OrderCache& cache, const std::string& fetches) const {
        std::string outcomes;
        for (const char name : fetches) {
            const PlanKey key =
                makePlanKey(*model_, {model_->resolve("x")}, {model_->resolve({name})});
            outcomes += cache.lookup(*model_, key).hit ? 'H' : 'M';
        }
        return outcomes;
    }

    static std::string byRecency(const OrderCache& cache) {
        std::string names;
        for (const OrderCacheEntry& entry : cache.snapshot().entries) {
            names += entry.fetches;
        }
        return names;
    }

    ModelPtr model_ = chain();

private slots:
    void evictsTheLeastRecentlyUsed() {
        OrderCache cache(2);
        QCOMPARE(lookUp(cache, "abacab"), "MMHMHM");
        QCOMPARE(byRecency(cache), "ba");
        QCOMPARE(cache.counters().evictions, 2);
    }

    void shrinkingEvictsAtOnceAndNoMoreThanItMust() {
        OrderCache cache(5);
        lookUp(cache, "abc");
        cache.setCapacity(3);
        QCOMPARE(byRecency(cache), "cba");
        cache.setCapacity(2);
        QCOMPARE(byRecency(cache), "cb");
    }

    void zeroKeepsNothing() {
        OrderCache cache(1);
        lookUp(cache, "a");
        cache.setCapacity(0);
        QCOMPARE(lookUp(cache, "aa"), "MM");
        QCOMPARE(cache.counters().entries, 0);
        VERIFY_ERROR(cache.setCapacity(-1), "negative");
    }

    void modelsWithTheSameNamesDoNotCollide() {
        OrderCache cache(5);
        lookUp(cache, "a");
        model_ = chain();
        QCOMPARE(lookUp(cache, "aa"), "MH");
    }

    void theOrderOfNamesDoesNotMatter() {
        const TensorRef a = model_->resolve("a");
        const TensorRef b = model_->resolve("b");
        QVERIFY(makePlanKey(*model_, {}, {a, b, a}) == makePlanKey(*model_, {}, {b, a}));
        QVERIFY(makePlanKey(*model_, {a}, {b}) != makePlanKey(*model_, {}, {a, b}));
    }

    void saysWhyItMissed() {
        OrderCache cache(1);
        lookUp(cache, "aba");
        std::vector<std::string> reasons;
        for (const OrderCacheEvent& event : cache.snapshot().events) {
            if (event.kind == OrderCacheEvent::Kind::Miss) {
                reasons.push_back(event.reason);
            }
        }
        QCOMPARE(reasons.at(1), "the fetches changed");
        QCOMPARE(reasons.at(2), "its entry had been evicted");
    }
};

KERNELSCOPE_TEST(OrderCacheTest)

#include "order_cache_test.moc"
