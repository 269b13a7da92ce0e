#include "core/analysis/trace_export.h"

#include "core/support/files.h"

#include <QIODevice>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace kernelscope {
namespace {

QString text(std::string_view utf8) {
    return QString::fromUtf8(QByteArrayView(utf8));
}

QJsonArray labelsOf(const std::vector<TensorRecord>& tensors) {
    QJsonArray labels;
    for (const TensorRecord& tensor : tensors) {
        labels.append(tensor.buffer == noBuffer ? "dead" : text(toLabel(tensor.spec)));
    }
    return labels;
}

/// Writes events one at a time, since a long run's do not fit a document in memory. A trace has
/// durations but few start times, so spans are laid end to end, each inside its parent.
class EventWriter {
public:
    EventWriter(QIODevice& file, const Model& model) : file_(file), model_(model) {}

    void writeAll(const Trace& trace) {
        file_.write("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
        write({{"ph", "M"},
               {"name", "process_name"},
               {"args", QJsonObject{{"name", text(fileName(model_.path))}}}});
        for (const StepPtr& step : trace) {
            writeStep(*step);
        }
        file_.write("\n]}\n");
    }

private:
    /// Whole nanoseconds, so that rounding cannot push a span out of its parent.
    using Time = int64_t;

    static Time timeOf(double milliseconds) { return std::llround(milliseconds * 1e6); }
    static double microseconds(Time time) { return static_cast<double>(time) / 1000; }

    void writeStep(const Step& step) {
        const Node& node = model_.graphs[step.graph].nodes[step.node];
        QJsonObject details{{"op", text(node.op)},
                            {"inputs", labelsOf(step.inputs)},
                            {"outputs", labelsOf(step.outputs)}};
        if (step.scope) {
            details["scope"] = text(scopePath(step.scope.get()));
        }
        if (step.dead) {
            details["dead"] = true;
        }
        if (step.error) {
            details["error"] = text(step.error->cause());
        }
        const Time start = now_;
        for (const CallRecord& call : step.calls) {
            writeCall(call);
        }
        endSpan("node", node.name, start, step.milliseconds + step.compileMilliseconds, details);
        write({{"ph", "C"},
               {"name", "live bytes"},
               {"ts", microseconds(now_)},
               {"args", QJsonObject{{"bytes", qint64{step.liveBytes}}}}});
    }

    void writeCall(const CallRecord& call) {
        const Time start = now_;
        for (const PassRecord& pass : call.passes) {
            const std::string name = pass.shader ? pass.shader->name : "pass";
            if (pass.compileMilliseconds > 0) {
                endSpan("compile", "compile " + name, now_, pass.compileMilliseconds, {});
            }
            endSpan("pass", pass.label.empty() ? name : name + ": " + pass.label, now_,
                    pass.milliseconds, {{"invocations", qint64{pass.invocations}}});
        }
        QJsonObject details{{"flops", qint64{call.flops}}, {"outputs", labelsOf(call.outputs)}};
        if (!call.handOffReason.empty()) {
            details["on the CPU because"] = text(call.handOffReason);
        }
        endSpan("kernel", kernelTitle(call.kernel), start,
                call.milliseconds + call.compileMilliseconds, details);
    }

    void endSpan(const char* category, const std::string& name, Time start, double milliseconds,
                 const QJsonObject& details) {
        // A parent outlasts its children, so that viewers cannot take one for the other.
        now_ = std::max(now_ + 1, start + timeOf(milliseconds));
        write({{"ph", "X"},
               {"cat", category},
               {"name", text(name)},
               {"ts", microseconds(start)},
               {"dur", microseconds(now_ - start)},
               {"args", details}});
    }

    void write(QJsonObject event) {
        event["pid"] = 1;
        event["tid"] = 1;
        file_.write(std::exchange(separator_, ",\n"));
        file_.write(QJsonDocument(event).toJson(QJsonDocument::Compact));
    }

    QIODevice& file_;
    const Model& model_;
    const char* separator_ = "\n";
    Time now_ = 0;
};

} // namespace

void writeTrace(const std::string& path, const Model& model, const Trace& trace) {
    writeFile(path, [&](QIODevice& file) { EventWriter(file, model).writeAll(trace); });
}

} // namespace kernelscope
