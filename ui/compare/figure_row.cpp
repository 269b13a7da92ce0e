#include "ui/compare/figure_row.h"

#include "ui/compare/comparer.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>

#include <cmath>

namespace kernelscope {
namespace {

using theme::Font;
using theme::Role;

enum Figure { Own, Accumulated, Absolute, Relative, Ulps, Cosine, Psnr };
constexpr std::array<std::pair<const char*, const char*>, 7> figureNames{{
    {"Own error", "With the same inputs on both sides, as a share of the largest value"},
    {"Accumulated", "With all that went before, as a share of the largest value"},
    {"Absolute", "The largest difference between two elements"},
    {"Relative", "The largest difference as a share of its own elements"},
    {"ULPs", "The most steps of float32 that two elements are apart"},
    {"Cosine", "Of the angle between the two tensors: 1 if they point the same way"},
    {"PSNR", "Peak signal-to-noise ratio: the higher, the more alike"},
}};

} // namespace

FigureRow::FigureRow() {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (const auto& [name, meaning] : figureNames) {
        QLabel* caption = theme::label(name, Role::MutedText, Font::Small);
        QLabel* value = new theme::ElidedLabel(Role::Text, Font::Strong, Qt::ElideRight);
        value->setObjectName(name);
        auto* card = new QFrame;
        card->setObjectName("card");
        card->setToolTip(meaning);
        value->setToolTip(meaning);
        auto* words = new QVBoxLayout(card);
        words->setContentsMargins(theme::spacing, 4, 4, 4);
        words->setSpacing(0);
        words->addWidget(caption);
        words->addWidget(value);
        row->addWidget(card, 1);
        figures_.push_back(value);
    }
}

void FigureRow::showErrors(const NodeComparison& node, double tolerance) {
    figures_[Own]->setText(formatDifference(node.own));
    figures_[Accumulated]->setText(formatDifference(node.accumulated));
    theme::setRole(figures_[Own], node.own.error > tolerance ? Role::Error : Role::Text);
    theme::setRole(figures_[Accumulated],
                   node.accumulated.error > tolerance ? Role::Warning : Role::Text);
}

void FigureRow::showSimilarity(const std::optional<Similarity>& similarity) {
    const Similarity known = similarity.value_or(Similarity());
    const auto set = [&](Figure figure, const QString& text) {
        figures_[figure]->setText(similarity ? text : "–");
    };
    set(Absolute, formatNumber(known.largestAbsolute, 2));
    set(Relative, formatNumber(known.largestRelative, 2));
    set(Ulps, formatMagnitude(known.largestUlps));
    set(Cosine, formatNumber(known.cosine, 7));
    set(Psnr, std::isinf(known.psnr) && known.psnr > 0 ? "∞" : formatNumber(known.psnr) + " dB");
}

} // namespace kernelscope
