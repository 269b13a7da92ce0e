#include "core/analysis/explain.h"
#include "core/analysis/recorded_call.h"

#include <ranges>
#include <unordered_set>

namespace kernelscope {
namespace {

/// The calls, up to a step, that read one of the buffers or something computed from them.
std::vector<const CallRecord*> callsDownstream(const Trace& trace, int lastStep,
                                               std::unordered_set<BufferId>& reached) {
    const auto isReached = [&](const TensorRecord& input) {
        return reached.contains(input.buffer);
    };
    std::vector<const CallRecord*> calls;
    for (const StepPtr& step : std::span(trace).first(lastStep + 1)) {
        for (const CallRecord& call : step->calls) {
            if (call.placement != Placement::Alias && std::ranges::any_of(call.inputs, isReached)) {
                calls.push_back(&call);
                for (const TensorRecord& output : call.outputs) {
                    reached.insert(output.buffer);
                }
            }
        }
    }
    return calls;
}

Region regionOf(const TensorRecord& tensor, const kernel::Mask& mask) {
    Region region{tensor};
    for (int64_t index = 0; index < std::ssize(mask); ++index) {
        if (mask[index] != 0) {
            region.indices.push_back(index);
        }
    }
    return region;
}

} // namespace

std::vector<Region> regionsBehind(Run& run, const Element& element,
                                  const std::vector<TensorRecord>& targets) {
    std::unordered_set<BufferId> wanted;
    for (const TensorRecord& target : targets) {
        wanted.insert(target.buffer);
    }
    std::unordered_set<BufferId> reached = wanted;
    const auto producer = run.producerOf(element.tensor.buffer);
    const std::vector<const CallRecord*> calls =
        callsDownstream(run.trace(), producer ? producer->first : -1, reached);

    std::unordered_map<BufferId, kernel::Mask> masks;
    const auto maskOf = [&](const TensorRecord& tensor) -> kernel::Mask& {
        return masks.try_emplace(tensor.buffer, tensor.spec.shape.count()).first->second;
    };
    maskOf(element.tensor).at(element.index) = 1;
    for (const CallRecord* next : std::views::reverse(calls)) {
        const CallRecord& call = *next;
        for (const TensorRecord& output : call.outputs) {
            if (!masks.contains(output.buffer)) {
                continue;
            }
            const kernel::Mask& needed = masks[output.buffer];
            const std::optional footprints =
                isRoutine(call) ? std::nullopt : std::optional(footprintsOf(run, call));
            const bool any = std::ranges::find(needed, 1) != needed.end();
            for (int input = 0; any && input < std::ssize(call.inputs); ++input) {
                if (!reached.contains(call.inputs[input].buffer)) {
                    continue;
                }
                if (footprints) {
                    footprints->mark(needed, input, maskOf(call.inputs[input]));
                } else {
                    std::ranges::fill(maskOf(call.inputs[input]), 1);
                }
            }
            if (!wanted.contains(output.buffer)) {
                masks.erase(output.buffer);
            }
        }
    }

    std::vector<Region> regions;
    regions.reserve(targets.size());
    for (const TensorRecord& target : targets) {
        regions.push_back(regionOf(target, masks[target.buffer]));
    }
    return regions;
}

std::vector<Region> receptiveField(Run& run, const Element& element) {
    std::vector<TensorRecord> inputs;
    for (const Feed& feed : run.setup().feeds) {
        const auto step = std::ranges::find_if(run.trace(), [&](const StepPtr& candidate) {
            return candidate->graph == mainGraph && candidate->node == feed.tensor.node;
        });
        if (step != run.trace().end() && feed.tensor.port < std::ssize((*step)->outputs)) {
            inputs.push_back((*step)->outputs[feed.tensor.port]);
        }
    }
    return regionsBehind(run, element, inputs);
}

} // namespace kernelscope
