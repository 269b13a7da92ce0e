#include "core/analysis/buffer_history.h"
#include "core/analysis/step_cost.h"
#include "core/cpu/cpu_backend.h"
#include "core/formats/open_model.h"
#include "core/run/run.h"
#include "tests/support/registry.h"

#include <QTest>

namespace kernelscope {
namespace {

/// `a` is read again after `same`, so for a while both hold its buffer.
Trace recordTrace() {
    const ModelPtr model = modelFromText(R"(
        node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
        node { name: "a" op: "Neg" input: "x" }
        node { name: "same" op: "Identity" input: "a" }
        node { name: "sum" op: "AddV2" input: "same" input: "a" })");
    const std::unique_ptr<Backend> backend = makeCpuBackend();
    OrderCache orders(1);
    Run run({.model = model,
             .feeds = {{model->resolve("x"), Tensor::zeros({DType::Float32, {10}})}},
             .fetches = {model->resolve("sum")}},
            *backend, orders, Run::Recording::Steps);
    run.complete();
    return run.trace();
}

/// "2×2:1,2" for buffer 2 with two references, which holds the outputs of steps 1 and 2.
QString describe(const std::vector<BufferHistory::Entry>& entries) {
    QStringList texts;
    for (const BufferHistory::Entry& entry : entries) {
        QStringList steps;
        for (const BufferHistory::Holder& holder : entry.holders) {
            steps << QString::number(holder.step);
        }
        texts << QString("%1×%2:").arg(entry.number).arg(entry.references) + steps.join(',');
    }
    return texts.join(' ');
}

} // namespace

class BufferHistoryTest : public QObject {
    Q_OBJECT

private slots:
    void followsReferencesThroughAnAlias() {
        const Trace trace = recordTrace();
        BufferHistory history;
        history.catchUp({trace.begin(), trace.begin() + 2});
        history.catchUp(trace);
        QCOMPARE(describe(history.after(-1)), "");
        QCOMPARE(describe(history.after(1)), "2×1:1 1×0:0");
        QCOMPARE(describe(history.after(2)), "2×2:1,2");
        QCOMPARE(describe(history.after(3)), "3×1:3 2×0:1,2");
    }

    void agreesWithTheLedger() {
        const Trace trace = recordTrace();
        BufferHistory history;
        history.catchUp(trace);
        for (const StepPtr& step : trace) {
            int64_t live = 0;
            for (const BufferHistory::Entry& entry : history.after(step->index)) {
                live += entry.references > 0 ? entry.bytes : 0;
            }
            QCOMPARE(live, step->liveBytes);
        }
    }

    void anAliasCostsNoBytes() {
        const Trace trace = recordTrace();
        QCOMPARE(costOf(*trace[2]).bytes, 0);
        QCOMPARE(costOf(*trace[3]).bytes, 40);
        QCOMPARE(costOf(*trace[3]).flops, 10);
    }
};

KERNELSCOPE_TEST(BufferHistoryTest)

} // namespace kernelscope

#include "buffer_history_test.moc"
