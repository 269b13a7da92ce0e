#pragma once

#include "core/bench/bench_run.h"
#include "ui/tensor/drawing.h"

#include <QWidget>

#include <array>

class QLabel;

namespace kernelscope {

class Session;
class TensorCard;

/// What came of one version: a result, or else words that say why there is none.
struct BenchOutcome {
    std::optional<BenchResult> result;
    QString words;
    bool failed = false;
};

struct BenchRound {
    Tensor picture;
    QString pictureName;
    /// In the order of BenchVersion.
    std::vector<BenchOutcome> outcomes;
};

/// The input and each version's output with one zoom and one colour range, over their errors and
/// times.
class BenchStage : public QWidget {
    Q_OBJECT

public:
    explicit BenchStage(Session& session);

    void showRound(BenchRound round);
    /// Each OpenGL version then shows how far it is from the CPU.
    void setShowsDifferences(bool differences);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// The input comes first, and then the versions.
    static constexpr size_t cardCount = benchVersionCount + 1;
    using Pictures = std::array<std::optional<Picture>, cardCount>;

    struct Exhibit {
        TensorCard* card;
        QLabel* headline;
        QLabel* remark;
    };

    static Pictures picturesOf(const BenchRound& round, bool differences);
    void redraw();
    void present(const Pictures& pictures);
    void describe(BenchVersion version, const BenchOutcome& outcome);
    void arrange();

    Session& session_;
    BenchRound round_;
    bool differences_ = false;
    std::array<Exhibit, cardCount> exhibits_{};
};

} // namespace kernelscope
