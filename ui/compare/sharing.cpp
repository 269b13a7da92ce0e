#include "ui/compare/sharing.h"

#include "core/compare/extract.h"
#include "core/compare/report.h"
#include "core/support/files.h"
#include "ui/compare/comparer.h"
#include "ui/compare/file_dialogs.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"

#include <QFileInfo>
#include <QWidget>

namespace kernelscope {
namespace {

constexpr auto extractionTitle = "Extract the node as a model";

QString extractionNotice(const Extraction& extraction) {
    return "Saved " + toQString(extraction.modelPath) + " with its inputs and expected outputs";
}

} // namespace

void saveReport(Comparer& comparer, QWidget* parent) {
    Session* session = &comparer.session();
    const QString model = QFileInfo(toQString(session->model()->path)).completeBaseName();
    const auto save = [&comparer, session](const std::string& path) {
        comparer.withComparison(session, "report " + path, [session, path](Comparison& comparison) {
            require(comparison.finished(), "the comparison has started again; let it finish");
            writeFile(path, htmlReport(comparison));
            return [=] { emit session->noticeRaised("Saved " + toQString(fileName(path))); };
        });
    };
    askToSave(parent, "Save the report", model + "-comparison", "html", save);
}

void extractShownNode(Comparer& comparer, QWidget* parent) {
    Session* session = &comparer.session();
    const auto save = [&comparer, session](const std::string& folder) {
        if (!comparer.shown()) {
            emit session->errorRaised(Error("the comparison has started again; let it finish"));
            return;
        }
        const auto work = [session, folder, index = *comparer.shown()](Comparison& comparison) {
            const QString notice =
                extractionNotice(extractNode(comparison, comparison.nodes()[index], folder));
            return [=] { emit session->noticeRaised(notice); };
        };
        comparer.withComparison(session, "extract " + folder, work);
    };
    askToSave(parent, extractionTitle, toQString(comparer.shownNode()->name), {}, save);
}

bool canExtract(const Session& session, NodeRef node) {
    const StepPtr step = session.stepOf(node);
    return step && !step->dead;
}

void extractFromRun(Session& session, NodeRef node, QWidget* parent) {
    const auto save = [&session, step = session.stepOf(node)](const std::string& folder) {
        session.withRun(
            &session, "extract " + folder,
            [step, folder](Run& run) {
                require(step && step->index < std::ssize(run.trace()) &&
                            run.trace()[step->index] == step,
                        "another run has started; extract the node again");
                return extractStep(run, *step, folder);
            },
            [&session](const Extraction& extraction) {
                emit session.noticeRaised(extractionNotice(extraction));
            });
    };
    askToSave(parent, extractionTitle, toQString(session.node(node).name), {}, save);
}

} // namespace kernelscope
