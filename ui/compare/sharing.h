#pragma once

#include "core/debug/position.h"

class QWidget;

namespace kernelscope {

class Comparer;
class Session;

// Each asks where to save, and says in the status bar when it has.

void saveReport(Comparer& comparer, QWidget* parent);

/// The node on view, with the inputs and outputs of side A or of the recording.
void extractShownNode(Comparer& comparer, QWidget* parent);

/// Whether the node has had a turn in the debugged run, and that turn as a model.
bool canExtract(const Session& session, NodeRef node);
void extractFromRun(Session& session, NodeRef node, QWidget* parent);

} // namespace kernelscope
