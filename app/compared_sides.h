#pragma once

#include "core/compare/side_spec.h"
#include "core/input/inputs.h"

#include <QCommandLineParser>

namespace kernelscope {

/// The two sides that the options of `compare` describe, with their models, inputs and backends.
class ComparedSides {
public:
    ComparedSides(const QCommandLineParser& arguments, const std::string& modelPath);

    const Side& side(SideId id) const { return sides_[static_cast<int>(id)]; }
    const std::vector<PreparedInput>& inputs(SideId id) const {
        return inputs_[static_cast<int>(id)];
    }

private:
    std::array<SideSpec, 2> parseSpecs(const RunSetup& shared);
    void prepareB(const RunSetup& a, RunSetup& b);
    Backend* backendFor(const SideSpec& spec);

    const QCommandLineParser& arguments_;
    std::unique_ptr<Backend> cpu_;
    std::unique_ptr<Backend> gl_;
    std::array<std::vector<PreparedInput>, 2> inputs_;
    std::array<Side, 2> sides_;
};

} // namespace kernelscope
