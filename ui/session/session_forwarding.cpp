// The members of Session that only pass a question or a command to one of its parts.

#include "ui/session/document.h"
#include "ui/session/engine_link.h"
#include "ui/session/run_controller.h"
#include "ui/session/session.h"
#include "ui/session/settings.h"

namespace kernelscope {

const ModelPtr& Session::model() const {
    return document().model();
}

const Node& Session::node(NodeRef node) const {
    return nodeAt(*model(), node);
}

const std::vector<Problem>& Session::problems() const {
    return document().problems();
}

const InferredShapes& Session::shapes() const {
    return document().shapes();
}

const std::vector<NodeId>& Session::order() const {
    return document().order();
}

int Session::orderNumber(NodeRef node) const {
    return controller().history().orderNumber(node);
}

const PlanPtr& Session::plan() const {
    return controller().history().plan();
}

const std::vector<Feed>& Session::feeds() const {
    return controller().feeds();
}

const Trace& Session::trace() const {
    return controller().history().trace();
}

bool Session::isRunning() const {
    return controller().isRunning();
}

Position Session::position() const {
    return controller().position();
}

StepPtr Session::currentStep() const {
    return position().step >= 0 ? trace()[position().step] : nullptr;
}

const CallRecord* Session::currentCall() const {
    return position().call >= 0 ? &currentStep()->calls[position().call] : nullptr;
}

const PassRecord* Session::currentPass() const {
    return position().pass >= 0 ? &currentCall()->passes[position().pass] : nullptr;
}

void Session::goTo(Position position) {
    controller().goTo(position);
}

void Session::runTo(NodeRef node) {
    controller().runTo(node);
}

StepPtr Session::stepOf(NodeRef node) const {
    return controller().history().stepOf(node, position().step);
}

NodeState Session::stateOf(NodeRef node) const {
    return controller().history().stateOf(node, position().step);
}

void Session::requestTensor(QObject* receiver, const std::string& kind, const TensorRecord& record,
                            std::function<void(Tensor)> done, const Failure& failed) {
    const auto read = [record](Run& run) { return run.tensor(record); };
    withRun(receiver, kind, read, std::move(done), failed);
}

void Session::cancel(QObject* receiver, const std::string& kind) {
    requests().cancel(receiver, kind);
}

bool Session::isIdle() const {
    return requests().isIdle() && !isRunning();
}

bool Session::hasBreakpoint(NodeRef node) const {
    const std::vector<Breakpoint>& breakpoints = settings().project().breakpoints;
    return node.isValid() && !breakpoints.empty() &&
           std::ranges::count(breakpoints, nameOf(*model(), node), &Breakpoint::node) > 0;
}

void Session::toggleBreakpoint(NodeRef node) {
    settings().toggleBreakpoint(nameOf(*model(), node));
}

bool Session::isWatched(OutputRef output) const {
    const std::vector<Watch>& watches = settings().project().watches;
    return output.isValid() && !watches.empty() &&
           std::ranges::count(watches, Watch{nameOf(*model(), output.owner()), output.port}) > 0;
}

void Session::toggleWatch(OutputRef output) {
    settings().toggleWatch({nameOf(*model(), output.owner()), output.port});
}

const ShaderOverrides& Session::shaderEdits() const {
    return settings().project().shaders;
}

void Session::revertShader(const std::string& name) {
    cancel(this, "check " + name);
    settings().setShader(name, std::nullopt);
}

const std::vector<Replacement>& Session::replacements() const {
    return settings().replacements();
}

void Session::replace(Replacement replacement) {
    settings().replace(std::move(replacement));
}

void Session::removeReplacement(size_t index) {
    settings().removeReplacement(index);
}

const Flags& Session::flags() const {
    return settings().project().flags;
}

BackendKind Session::backend() const {
    return engine().state().backend;
}

const std::string& Session::renderer() const {
    return engine().state().renderer;
}

const CacheSnapshots& Session::caches() const {
    return engine().state().caches;
}

} // namespace kernelscope
