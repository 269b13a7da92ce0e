#pragma once

#include "core/run/run.h"

namespace kernelscope {

/// One element of a recorded tensor.
struct Element {
    TensorRecord tensor;
    int64_t index = 0;
};

/// Some elements of one tensor, as sorted row-major indices.
struct Region {
    TensorRecord tensor;
    Ints indices;
};

/// The kernel call in the trace that computed a buffer. Aliases are seen through.
struct Origin {
    int step = 0;
    /// -1 if no call made it: it is an input or a constant of that step.
    int call = -1;
};

/// How one kernel call arrived at one element.
struct Explanation {
    struct Operand {
        /// "window", "weights", "bias", "a", "input 3".
        std::string role;
        /// An index into the call's inputs.
        int input = 0;
        TensorRecord tensor;
        /// The elements read, in the order of the arithmetic; -1 is a tap on padding.
        Ints indices;
        std::vector<double> values;
        /// How to lay them out: [channels, rows, columns] for a window, otherwise [count].
        Shape layout;
    };
    /// One line of the arithmetic: "sum of 27 products" 0.47, "+ bias" 0.52, "Relu" 0.52.
    struct Stage {
        std::string text;
        double value = 0;
    };

    Element element;
    Origin origin;
    /// The value that the run stored.
    double value = 0;
    /// All of it in a line: "Log(0) = −inf", "the mirrored pixel [0, 63, 131, 1] = 0.52".
    std::string summary;
    /// The footprint. Empty for an input, a constant or a Routine.
    std::vector<Operand> operands;
    /// The first two operands are multiplied pairwise and summed.
    bool sumOfProducts = false;
    std::vector<Stage> stages;
};

// These need a run recorded with its tensors, and belong on its thread.

Explanation explain(Run& run, const Element& element);

/// Follows footprints back to the tensors that `targets` lists, such as a step's inputs, and
/// gives the region of each that the element depends on. Through a Routine, that is everything.
std::vector<Region> regionsBehind(Run& run, const Element& element,
                                  const std::vector<TensorRecord>& targets);

/// regionsBehind for the model's fed inputs.
std::vector<Region> receptiveField(Run& run, const Element& element);

} // namespace kernelscope
