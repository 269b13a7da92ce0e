#include "core/kernels/routines/suppression.h"

#include <cmath>
#include <queue>

namespace kernelscope::routines {
namespace {

struct Box {
    Box(std::span<const float> corners, int64_t index) {
        const auto own = corners.subspan(4 * index, 4);
        std::tie(top, bottom) = std::minmax(own[0], own[2]);
        std::tie(left, right) = std::minmax(own[1], own[3]);
    }
    float area() const { return (bottom - top) * (right - left); }

    float top = 0;
    float left = 0;
    float bottom = 0;
    float right = 0;
};

float overlap(const Box& a, const Box& b) {
    if (a.area() <= 0 || b.area() <= 0) {
        return 0;
    }
    const float height = std::max(std::min(a.bottom, b.bottom) - std::max(a.top, b.top), 0.0F);
    const float width = std::max(std::min(a.right, b.right) - std::max(a.left, b.left), 0.0F);
    return height * width / (a.area() + b.area() - height * width);
}

struct Candidate {
    int32_t index;
    float score;
    /// How many of the chosen boxes the score already allows for.
    size_t compared = 0;

    bool operator<(const Candidate& other) const {
        return score == other.score ? index > other.index : score < other.score;
    }
};

/// The score after the boxes chosen since the candidate was last seen; empty if it is out.
std::optional<float> rescore(const Candidate& candidate, const std::vector<Candidate>& chosen,
                             std::span<const float> corners, const Suppression& settings) {
    const Box box(corners, candidate.index);
    float score = candidate.score;
    for (size_t other = chosen.size(); other > candidate.compared; --other) {
        const float shared = overlap(box, Box(corners, chosen[other - 1].index));
        if (settings.softness > 0) {
            score *= std::exp(-0.5F / settings.softness * shared * shared);
        } else if (shared > settings.overlapLimit) {
            return std::nullopt;
        }
    }
    return score > settings.scoreLimit ? std::optional(score) : std::nullopt;
}

std::vector<Candidate> choose(std::span<const float> corners, std::span<const float> scores,
                              const Suppression& settings) {
    std::priority_queue<Candidate> waiting;
    for (int32_t index = 0; index < std::ssize(scores); ++index) {
        if (scores[index] > settings.scoreLimit) {
            waiting.push({index, scores[index]});
        }
    }
    std::vector<Candidate> chosen;
    while (!waiting.empty() && std::ssize(chosen) < settings.maxCount) {
        const Candidate best = waiting.top();
        waiting.pop();
        const std::optional<float> score = rescore(best, chosen, corners, settings);
        if (score == best.score) {
            chosen.push_back(best);
        } else if (score) {
            waiting.push({best.index, *score, chosen.size()});
        }
    }
    return chosen;
}

Tensors suppress(const Tensor& boxes, const Tensor& scores, const Suppression& settings) {
    require(scores.shape().rank() == 1 && boxes.shape() == Shape{scores.count(), 4},
            "boxes of shape {} do not fit scores of shape {}", boxes.shape(), scores.shape());
    const std::vector<Candidate> chosen =
        choose(boxes.converted(DType::Float32).values<float>(),
               scores.converted(DType::Float32).values<float>(), settings);
    const Shape shape{settings.padded ? settings.maxCount : std::ssize(chosen)};
    Tensor positions = Tensor::zeros({DType::Int32, shape});
    Tensor kept = Tensor::zeros({DType::Float32, shape});
    std::ranges::transform(chosen, positions.writable<int32_t>().begin(), &Candidate::index);
    std::ranges::transform(chosen, kept.writable<float>().begin(), &Candidate::score);
    return {positions, kept.converted(scores.dtype()),
            Tensor::fromInts({DType::Int32, {}}, {std::ssize(chosen)})};
}

} // namespace

Routine nonMaxSuppression(const Suppression& settings) {
    require(settings.overlapLimit >= 0 && settings.overlapLimit <= 1,
            "the overlap threshold must be from 0 to 1, but is {}", settings.overlapLimit);
    require(settings.softness >= 0, "sigma cannot be {}", settings.softness);
    return {"NonMaxSuppression",
            [settings](const Tensors& inputs) { return suppress(inputs[0], inputs[1], settings); }};
}

} // namespace kernelscope::routines
