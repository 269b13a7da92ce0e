#include "ui/compare/side_choice.h"

#include "core/formats/open_model.h"
#include "core/support/files.h"

#include <algorithm>

namespace kernelscope {
namespace {

/// The file takes the place of the photo, at its size and with its preprocessing; failing that, of
/// the first input. An .npz names its inputs itself.
std::vector<PreparedInput> withInput(const SideBasis& basis, const std::string& path) {
    require(!basis.inputs.empty(), "the model has no input to give {} to", fileName(path));
    std::vector<InputSource> sources = basis.sources;
    const auto photo =
        std::ranges::find(basis.inputs, PreparedInput::Kind::Image, &PreparedInput::kind);
    if (sources.size() > 1 && path.ends_with(".npz")) {
        sources = {{.path = path}};
    } else if (photo == basis.inputs.end()) {
        sources.front().path = path;
    } else {
        InputSource& source = sources[photo - basis.inputs.begin()];
        source.path = path;
        source.shape = photo->value.shape();
    }
    return prepareInputs(*basis.model, sources, {},
                         {.seed = static_cast<uint64_t>(basis.project.seed)});
}

/// The same values for another model's inputs: by name, or else by their order.
std::vector<Feed> feedsFor(const Model& model, const std::vector<PreparedInput>& inputs) {
    std::vector<Feed> feeds;
    for (size_t place = 0; place < model.inputs.size(); ++place) {
        const Port& port = model.inputs[place];
        const auto named = std::ranges::find(inputs, port.name, &PreparedInput::name);
        if (named != inputs.end()) {
            feeds.push_back({port.tensor, named->value});
        } else if (!port.hasDefault) {
            require(place < inputs.size(), "the open model has no input to match '{}' of {}",
                    port.name, fileName(model.path));
            feeds.push_back({port.tensor, inputs[place].value});
        }
    }
    return feeds;
}

} // namespace

SideSpec SideChoice::specFor(const Project& project) const {
    SideSpec spec{.source = source, .flags = project.flags};
    for (const auto& [flag, value] : flags) {
        spec.flags.set(flag, value);
    }
    if (source == SideSpec::Source::OpenGl && editedShaders) {
        spec.shaders = project.shaders;
    } else if (source == SideSpec::Source::Recording) {
        spec.recordingPath = recordingPath;
    }
    return spec;
}

std::string SideChoice::labelFor(const Project& project) const {
    std::string label = specFor(project).label();
    for (const std::string& path : {modelPath, inputPath}) {
        label += path.empty() ? "" : ", " + fileName(path);
    }
    return label;
}

RunSetup setupFor(const SideChoice& choice, const SideBasis& basis) {
    const std::vector<PreparedInput> inputs =
        choice.inputPath.empty() ? basis.inputs : withInput(basis, choice.inputPath);
    const bool isOpenModel = choice.modelPath.empty();
    const ModelPtr model = isOpenModel ? basis.model : openModel(choice.modelPath);
    return {.model = model,
            .feeds = isOpenModel ? feedsOf(inputs) : feedsFor(*model, inputs),
            .fetches = fetchesFor(*model, basis.project.target, {}),
            .maxIterations = basis.project.maxIterations,
            .seed = static_cast<uint64_t>(basis.project.seed)};
}

} // namespace kernelscope
