#include "ui/shell/messages.h"

#include "core/project/recovery.h"
#include "core/support/files.h"
#include "ui/session/document.h"
#include "ui/session/engine_link.h"
#include "ui/session/run_controller.h"
#include "ui/shell/banner.h"
#include "ui/theme/format.h"

#include <QBoxLayout>
#include <QFile>

namespace kernelscope {

using Tone = Banner::Tone;

Messages::Messages(Session& session) : session_(session) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    backend_ = addBanner("backendBanner");
    recovery_ = addBanner("recoveryBanner");
    reload_ = addBanner("reloadBanner");
    input_ = addBanner("inputBanner");
    general_ = addBanner("errorBanner");

    const Document* document = &session.document();
    connect(&session, &Session::errorRaised, this, &Messages::showError);
    connect(&session, &Session::runStarted, this, [this] {
        if (aboutRun_) {
            general_->hide();
        }
    });
    connect(&session, &Session::modelChanged, this, [this] {
        general_->hide();
        input_->hide();
        reload_->hide();
    });
    connect(&session.controller(), &RunController::failed, this, [this](const Error& error) {
        general_->say(Tone::Error, formatError(error));
        linkToNode(error.node());
        aboutRun_ = true;
    });
    connect(&session.controller(), &RunController::searched, this, &Messages::showFinding);
    connect(document, &Document::inputErrorChanged, this, &Messages::showInputError);
    connect(document, &Document::changedOnDisk, this, &Messages::offerReload);
    connect(&session.engine(), &EngineLink::glFoundMissing, this, [this](const Error& error) {
        backend_->say(Tone::Information, "Running on the CPU, with no shaders to show. " +
                                             formatSentence(error.cause()));
    });
}

Banner* Messages::addBanner(const QString& name) {
    auto* banner = new Banner(name);
    layout()->addWidget(banner);
    return banner;
}

void Messages::showError(const Error& error) {
    general_->say(Tone::Error, formatError(error));
    aboutRun_ = false;
    // A node of a file that failed to open is none of this model's.
    if (session_.model() && (error.file().empty() || error.file() == session_.model()->path)) {
        linkToNode(error.node());
    }
}

void Messages::linkToNode(const std::string& name) {
    const StepPtr step = session_.currentStep();
    const bool isCurrent = step && session_.node(nodeOf(*step)).name == name;
    const NodeRef node = isCurrent ? nodeOf(*step) : findNode(*session_.model(), {"", name});
    if (node.isValid()) {
        general_->addButton("Show the node", [this, node] {
            session_.select({node.graph, node.node});
            emit session_.panelRequested("Graph");
        });
    }
}

void Messages::showInputError() {
    const std::optional<Error>& error = session_.document().inputError();
    if (!error) {
        input_->hide();
        return;
    }
    input_->say(Tone::Error, formatError(*error));
    input_->addButton("Show the inputs", [this] { emit session_.panelRequested("Inputs"); });
}

void Messages::showFinding() {
    const Halt& halt = session_.controller().halt();
    aboutRun_ = true;
    if (halt.detail.empty()) {
        general_->say(Tone::Information, "No NaN or infinity arises in this run.");
        return;
    }
    const std::string& name = session_.node(nodeOf(*session_.currentStep())).name;
    general_->say(Tone::Error, QString("The first NaN or infinity comes from %1: %2")
                                   .arg(toQString(name), toQString(halt.detail)));
    linkToNode(name);
}

void Messages::offerReload() {
    reload_->say(Tone::Information,
                 toQString(fileName(session_.model()->path)) +
                     " has changed on disk. Reloading keeps your inputs, flags, breakpoints, "
                     "watches, shader edits and position.");
    reload_->addButton("Reload",
                       [this] { session_.document().reload(session_.controller().bookmark()); });
}

void Messages::offerRecovery() {
    const QString file = toQString(session_.recovery().findAbandoned());
    if (file.isEmpty()) {
        return;
    }
    recovery_->say(Tone::Information, "Kernelscope last stopped with unsaved shader edits.");
    recovery_->addButton("Restore them", [this, file] {
        recovery_->hide();
        emit restoreRequested(file);
    });
    recovery_->addButton("Discard them", [this, file] {
        recovery_->hide();
        QFile::remove(file);
    });
}

} // namespace kernelscope
