#include "ui/session/session.h"

#include "core/project/recovery.h"
#include "ui/session/document.h"
#include "ui/session/engine_link.h"
#include "ui/session/run_controller.h"
#include "ui/session/settings.h"
#include "ui/session/thumbnails.h"
#include "ui/theme/format.h"

#include <QStandardPaths>

namespace kernelscope {
namespace {

std::string recoveryFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString() +
           "/recovery";
}

} // namespace

struct Session::Parts {
    Parts(Session& session, Backends backends)
        : builtInShaderBody(std::move(backends.builtInShaderBody)),
          engine(requests, std::move(backends.makeGl)), thumbnails(session) {}

    std::function<std::string(const std::string&)> builtInShaderBody;
    Requests requests;
    EngineLink engine;
    Settings settings;
    Document document{requests, settings};
    RunController controller{requests, engine, document, settings};
    Thumbnails thumbnails;
    Recovery recovery{recoveryFolder()};
    Selection selection;
    std::optional<Element> picked;
};

Session::Session(Backends backends, QObject* parent)
    : QObject(parent), parts_(std::make_unique<Parts>(*this, std::move(backends))) {
    connectDocument();
    connectSettings();
    connectRun();
    // The backend starts up while the user chooses a model, or while that loads.
    QMetaObject::invokeMethod(this, &Session::applyEngineOptions, Qt::QueuedConnection);
}

Session::~Session() = default;

void Session::connectDocument() {
    connect(&parts_->requests, &Requests::unhandled, this, &Session::errorRaised);
    connect(&document(), &Document::opened, this, [this] {
        parts_->selection = {};
        parts_->picked.reset();
        parts_->thumbnails.clear();
        controller().reset();
        emit modelChanged();
        settings().announce();
    });
    connect(&document(), &Document::shapesChanged, this, &Session::shapesChanged);
    connect(&document(), &Document::problemsChanged, this, &Session::problemsChanged);
    connect(&document(), &Document::inputsChanged, &controller(), &RunController::repeat);
    for (const auto signal : {&Document::opened, &Document::saved}) {
        connect(&document(), signal, this, [this] {
            if (!document().hasUnsavedEdits()) {
                recovery().remove();
            }
        });
    }
}

void Session::connectSettings() {
    connect(&settings(), &Settings::setupChanged, &controller(), &RunController::repeat);
    connect(&settings(), &Settings::engineOptionsChanged, this, &Session::applyEngineOptions);
    connect(&settings(), &Settings::flagsChanged, this, &Session::flagsChanged);
    connect(&settings(), &Settings::breakpointsChanged, this, &Session::breakpointsChanged);
    connect(&settings(), &Settings::watchesChanged, this, &Session::watchesChanged);
    connect(&settings(), &Settings::shadersChanged, this, &Session::shaderEditsChanged);
    connect(&settings(), &Settings::replacementsChanged, this, &Session::replacementsChanged);
}

void Session::connectRun() {
    connect(&engine(), &EngineLink::backendChanged, this, &Session::backendChanged);
    connect(&engine(), &EngineLink::cachesChanged, this, &Session::cachesChanged);
    connect(&parts_->thumbnails, &Thumbnails::made, this, &Session::thumbnailsChanged);
    connect(&controller(), &RunController::stepsAdded, this, &Session::stepsAdded);
    connect(&controller(), &RunController::runningChanged, this, &Session::runningChanged);
    connect(&controller(), &RunController::started, this, [this] {
        parts_->thumbnails.clear();
        pick({});
        emit runStarted();
    });
    connect(&controller(), &RunController::moved, this, &Session::followPosition);
    connect(&controller(), &RunController::searched, this, &Session::showFinding);
}

void Session::showFinding(const std::optional<Element>& finding) {
    if (!finding) {
        return;
    }
    const auto& outputs = currentStep()->outputs;
    const auto port = std::ranges::find(outputs, finding->tensor);
    if (port != outputs.end()) {
        select({selection().graph, selection().node, static_cast<int>(port - outputs.begin())});
    }
    emit panelRequested("Tensor");
    pick(finding);
}

void Session::followPosition(bool arrived) {
    const Selection before = selection();
    StepPtr step = currentStep();
    if (step && step->dead && controller().isAtEnd()) {
        const int live = previousStop(*model(), trace(), step->index);
        step = live >= 0 ? trace()[live] : step;
    }
    const bool wanted = arrived || (!before.isValid() && !controller().isTravelling());
    if (step && wanted && nodeOf(*step) != before.owner()) {
        parts_->selection = {step->graph, step->node};
    }
    emit positionChanged();
    if (selection() != before) {
        emit selectionChanged();
    }
    // Only well within the history's budget, so that nothing is computed again unasked.
    const int64_t budgetBytes = flags().value(Flag::HistoryMegabytes) << 20;
    if (controller().isAtEnd() && caches().historyBytes < budgetBytes / 2) {
        parts_->thumbnails.prepareLatest();
    }
}

void Session::applyEngineOptions() {
    const Project& project = settings().project();
    const BackendKind backend = project.onCpu ? BackendKind::Cpu : BackendKind::Gl;
    engine().post(this, "options", [backend, flags = project.flags](Engine& engine) {
        engine.setFlags(flags);
        engine.choose(backend);
        return nullptr;
    });
}

Document& Session::document() const {
    return parts_->document;
}

Settings& Session::settings() const {
    return parts_->settings;
}

RunController& Session::controller() const {
    return parts_->controller;
}

EngineLink& Session::engine() const {
    return parts_->engine;
}

Requests& Session::requests() const {
    return parts_->requests;
}

Recovery& Session::recovery() const {
    return parts_->recovery;
}

Session::Selection Session::selection() const {
    return parts_->selection;
}

void Session::select(Selection selection) {
    if (std::exchange(parts_->selection, selection) != selection) {
        emit selectionChanged();
    }
}

const std::optional<Element>& Session::picked() const {
    return parts_->picked;
}

void Session::pick(std::optional<Element> element) {
    if (element || parts_->picked) {
        parts_->picked = std::move(element);
        emit pickChanged();
    }
}

QImage Session::thumbnail(const TensorRecord& record) {
    return parts_->thumbnails.find(record);
}

std::string Session::builtInShaderBody(const std::string& name) const {
    return parts_->builtInShaderBody ? parts_->builtInShaderBody(name) : std::string();
}

void Session::postToRun(QObject* receiver, const std::string& kind,
                        std::function<Answer(Run&)> work, Failure failed) {
    const int id = controller().runId();
    engine().postToRun(id, receiver, kind, std::move(work), std::move(failed));
}

void Session::postToPool(QObject* receiver, const std::string& kind, std::function<Answer()> work,
                         Failure failed) {
    requests().post(Requests::Lane::Pool, receiver, kind, std::move(work), std::move(failed));
}

void Session::checkShader(QObject* receiver, const std::string& name, const std::string& body,
                          std::function<void(std::optional<ShaderError>)> done) {
    engine().post(receiver, "check " + name, [name, body, done = std::move(done)](Engine& engine) {
        std::optional<ShaderError> error;
        try {
            engine.checkShader(name, body);
        } catch (const ShaderError& thrown) {
            error = thrown;
        }
        return answer(done, error);
    });
}

void Session::saveForRecovery(const Project& project) {
    try {
        if (project.shaders.empty()) {
            recovery().remove();
        } else {
            recovery().save(project);
        }
    } catch (const Error& error) {
        emit errorRaised(error);
    }
}

void Session::applyShader(const std::string& name, const std::string& body) {
    Project edited = settings().project();
    edited.shaders[name] = body;
    saveForRecovery(edited);
    checkShader(this, name, body, [this, name, body](const std::optional<ShaderError>& error) {
        if (error) {
            saveForRecovery(settings().project());
            emit shaderRejected(toQString(name), toQString(error->cause()), error->line());
        } else {
            settings().setShader(name, body);
        }
    });
}

} // namespace kernelscope
