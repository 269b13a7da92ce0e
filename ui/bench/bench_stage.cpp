#include "ui/bench/bench_stage.h"

#include "core/tensor/statistics.h"
#include "ui/compare/comparer.h"
#include "ui/compare/linked_pictures.h"
#include "ui/session/session.h"
#include "ui/tensor/tensor_card.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

namespace kernelscope {
namespace {

using theme::Font;
using theme::Role;

constexpr int lineHeight = 18;
constexpr std::array cardNames{"input",    "reference",      "packed",
                               "unpacked", "half precision", "edited"};

/// Four channels are a photo here too.
Picture asPhoto(const Tensor& tensor) {
    View view = defaultView(tensor.shape());
    if (view.mode == View::Mode::Grid) {
        view.mode = View::Mode::Rgb;
    }
    return {tensor, view};
}

/// A filtered photo that overshoots here and there keeps the input's black and white.
void keepPhotoRange(const Picture& input, const std::vector<Picture*>& outputs) {
    constexpr double mostOfIt = 0.7;
    const ValueRange photo = input.range;
    const Picture& first = *outputs.front();
    const int64_t inside = histogramOf(first.tensor, photo.low, photo.high, 1).counts.front();
    const bool overshoots = first.range.low < photo.low || first.range.high > photo.high;
    if (overshoots &&
        static_cast<double>(inside) > mostOfIt * static_cast<double>(first.tensor.count())) {
        for (Picture* output : outputs) {
            output->range = photo;
        }
    }
}

QString rangeText(const Picture& picture) {
    return QString("%1 · shown %2…%3")
        .arg(toQString(toLabel(picture.tensor.shape())), formatNumber(picture.range.low),
             formatNumber(picture.range.high));
}

QString remarkOn(BenchVersion version, const BenchResult& result) {
    if (result.shaders.empty()) {
        return "no shader ran";
    }
    QStringList parts{formatCount(std::ssize(result.shaders), "pass", "passes")};
    if (version == BenchVersion::Packed &&
        std::ranges::none_of(result.shaders, &ShaderSource::packed)) {
        parts << "cannot pack";
    }
    parts << (result.compileMilliseconds > 0
                  ? "compiled in " + formatTime(result.compileMilliseconds)
                  : "compiled earlier");
    return parts.join(" · ");
}

} // namespace

BenchStage::BenchStage(Session& session) : session_(session) {
    setMinimumSize(380, 320);
    std::vector<TensorCard*> cards;
    for (size_t index = 0; index < cardCount; ++index) {
        const Exhibit exhibit{new TensorCard(session, this),
                              new theme::ElidedLabel(Role::Text, Font::Strong, Qt::ElideRight),
                              new theme::ElidedLabel(Role::MutedText, Font::Small, Qt::ElideRight)};
        const QString name = cardNames[index];
        exhibit.card->setObjectName(name);
        exhibit.card->setCaption({.name = name, .role = index == 1 ? "CPU" : "OpenGL"});
        exhibit.headline->setObjectName(name + " headline");
        exhibit.headline->setParent(this);
        exhibit.remark->setObjectName(name + " remark");
        exhibit.remark->setParent(this);
        exhibits_[index] = exhibit;
        cards.push_back(exhibit.card);
    }
    linkZoom(cards);
    exhibits_.front().card->setCaption({.name = "…", .role = "Input"});
}

void BenchStage::showRound(BenchRound round) {
    round_ = std::move(round);
    redraw();
}

void BenchStage::setShowsDifferences(bool differences) {
    differences_ = differences;
    redraw();
}

BenchStage::Pictures BenchStage::picturesOf(const BenchRound& round, bool differences) {
    Pictures pictures{asPhoto(round.picture)};
    std::vector<Picture*> outputs;
    for (size_t index = 0; index < round.outcomes.size(); ++index) {
        const std::optional<BenchResult>& result = round.outcomes[index].result;
        if (!result) {
            continue;
        }
        Picture& picture = pictures[index + 1].emplace(asPhoto(result->output));
        if (const auto& reference = pictures[1]; differences && index > 0 && reference) {
            picture = differencePicture(reference->tensor, result->output, Metric::Absolute,
                                        picture.view);
        } else {
            outputs.push_back(&picture);
        }
    }
    shareRange({&*pictures.front()});
    shareRange(outputs);
    if (!outputs.empty()) {
        keepPhotoRange(*pictures.front(), outputs);
    }
    return pictures;
}

void BenchStage::redraw() {
    if (round_.outcomes.empty()) {
        return;
    }
    session_.inBackground(
        this, "pictures",
        [round = round_, differences = differences_] { return picturesOf(round, differences); },
        [this](const Pictures& pictures) { present(pictures); });
}

void BenchStage::present(const Pictures& pictures) {
    const Exhibit& input = exhibits_.front();
    input.card->setCaption({.name = round_.pictureName, .role = "Input"});
    input.card->showPicture(*pictures.front());
    input.remark->setText(rangeText(*pictures.front()));
    for (size_t index = 0; index < round_.outcomes.size(); ++index) {
        const BenchOutcome& outcome = round_.outcomes[index];
        TensorCard& card = *exhibits_[index + 1].card;
        if (!outcome.result) {
            card.showWords(outcome.words, outcome.failed ? Role::Error : Role::MutedText);
        } else if (outcome.result->output.count() == 0) {
            card.showWords("No elements", Role::MutedText);
        } else if (differences_ && index > 0 && outcome.result->difference.error == 0) {
            card.showWords("No difference", Role::MutedText);
        } else {
            card.showPicture(*pictures[index + 1]);
        }
        describe(static_cast<BenchVersion>(index), outcome);
    }
    if (const std::optional<Picture>& reference = pictures[1]) {
        exhibits_[1].remark->setText(rangeText(*reference));
    }
    arrange();
}

void BenchStage::describe(BenchVersion version, const BenchOutcome& outcome) {
    const Exhibit& exhibit = exhibits_[static_cast<size_t>(version) + 1];
    if (!outcome.result) {
        exhibit.headline->clear();
        exhibit.remark->clear();
        return;
    }
    const Difference& difference = outcome.result->difference;
    QString headline = formatTime(outcome.result->milliseconds);
    if (version != BenchVersion::Cpu) {
        const bool hasSize = difference.kind == Difference::Kind::Values;
        headline += difference.error == 0
                        ? " · exact"
                        : (hasSize ? " · error " : " · ") + formatDifference(difference);
    }
    exhibit.headline->setText(headline);
    theme::setRole(exhibit.headline,
                   difference.error > Comparison::defaultTolerance ? Role::Error : Role::Text);
    exhibit.remark->setText(remarkOn(version, *outcome.result));
}

void BenchStage::arrange() {
    const std::vector<QRect> places = placesFor(
        *exhibits_.front().card, cardCount,
        rect().adjusted(theme::margin, 0, -theme::margin, -theme::spacing), 2 * lineHeight + 4);
    for (size_t index = 0; index < cardCount; ++index) {
        const auto& [card, headline, remark] = exhibits_[index];
        const QRect line(places[index].left(), places[index].bottom() + 4, places[index].width(),
                         lineHeight);
        card->setGeometry(places[index]);
        headline->setGeometry(line);
        remark->setGeometry(index == 0 ? line : line.translated(0, lineHeight));
    }
}

void BenchStage::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

} // namespace kernelscope
