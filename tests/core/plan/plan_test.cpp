#include "core/plan/topological_order.h"
#include "tests/support/messages.h"
#include "tests/support/model_builder.h"
#include "tests/support/registry.h"

using namespace kernelscope;
using namespace kernelscope::testing;

class PlanTest : public QObject {
    Q_OBJECT

    /// Each node in order, followed by a character for each input: "!" at its last use.
    static std::string print(const Model& model, const ModelBuilder::Names& feeds,
                             const std::string& fetch) {
        std::vector<TensorRef> fed;
        for (const std::string& name : feeds) {
            fed.push_back(model.resolve(name));
        }
        const PlanPtr plan = makePlan(model, makePlanKey(model, fed, {model.resolve(fetch)}));
        std::string text;
        for (const Instruction& instruction : plan->main.instructions) {
            text += (text.empty() ? "" : " ") + model.main().nodes[instruction.node].name;
            for (const Instruction::Operand& operand : instruction.operands) {
                text += operand.lastUse ? '!' : '.';
            }
        }
        return text;
    }

private slots:
    void ordersWhatIsNeededAndMarksLastUses() {
        const ModelPtr model = ModelBuilder()
                                   .node("out", "AddV2", {"square", "x"})
                                   .node("unused", "Neg", {"x"})
                                   .node("square", "Mul", {"neg", "neg"})
                                   .node("neg", "Neg", {"x"})
                                   .input("x")
                                   .build();
        QCOMPARE(print(*model, {"x"}, "out"), "x neg. square.! out!!");
        QCOMPARE(print(*model, {"neg"}, "square"), "neg square.!");
    }

    void aShortBranchWaitsUntilItIsNeeded() {
        const ModelPtr model = ModelBuilder()
                                   .input("x")
                                   .node("short", "Neg", {"x"})
                                   .node("long1", "Neg", {"x"})
                                   .node("long2", "Neg", {"long1"})
                                   .node("out", "Sub", {"short", "long2"})
                                   .build();
        QCOMPARE(print(*model, {"x"}, "out"), "x long1. long2! short! out!!");
    }

    void namesTheNodesOfACycle() {
        const ModelPtr model =
            ModelBuilder().node("a", "Neg", {"b"}).node("b", "Neg", {"a"}).build();
        const TopologicalOrder order = topologicalOrder(*model);
        QCOMPARE(order.nodes.size(), 2);
        QCOMPARE(order.cycles.size(), 1);
        VERIFY_MATCHES(order.cycles[0].error.what(), "cycle.*'b' ← 'a' ← 'b'");
        VERIFY_ERROR(Bench().compute(model, {}, "a"), "cycle");
    }

    void aDeepChainNeedsNoDeepStack() {
        constexpr int length = 50'000;
        ModelBuilder builder;
        for (int index = length; index > 0; --index) {
            builder.node(std::to_string(index), "Neg", {std::to_string(index - 1)});
        }
        const ModelPtr model = builder.input("0").build();
        QCOMPARE(Bench().compute(model, {{"0", floats({}, {3})}}, std::to_string(length)),
                 std::vector{3.0});
    }
};

KERNELSCOPE_TEST(PlanTest)

#include "plan_test.moc"
