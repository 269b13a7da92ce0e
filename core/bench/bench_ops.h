#pragma once

#include "core/run/run.h"

namespace kernelscope {

/// Something that can be set for an op on the bench: a number, or one of some choices.
struct BenchAttribute {
    std::string name;
    /// Of a choice, these three are indices.
    double initial = 0;
    double minimum = 0;
    double maximum = 0;
    bool whole = true;
    std::vector<std::string> choices;
};

/// By name. An attribute that is left out has its initial value.
using BenchValues = std::map<std::string, double>;

class BenchNode;

/// An op that makes sense on a picture.
struct BenchOp {
    /// As TensorFlow spells it.
    std::string name;
    std::vector<BenchAttribute> attributes;
    /// Gives the node its operands and attributes. If it is null, the picture is the only one.
    void (*complete)(BenchNode& node) = nullptr;

    /// One sentence on what it does.
    std::string_view summary() const;
};

const std::vector<BenchOp>& benchOps();

/// A model of that one op, fed a float32 picture of shape [1, height, width, channels]. Refuses a
/// value out of range.
RunSetup benchSetup(const BenchOp& op, const BenchValues& values, const Tensor& picture);

} // namespace kernelscope
