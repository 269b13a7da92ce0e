#pragma once

#include "core/formats/tensorflow/sharded_weights.h"
#include "graph_def.pb.h"

namespace kernelscope {

/// What the readers of GraphDef and of TF.js parse. Only `graph` is required.
struct GraphSource {
    proto::GraphDef* graph = nullptr;
    const proto::SignatureDef* signature = &proto::SignatureDef::default_instance();
    /// Of TF.js: the values of the constants, which its graphs leave out.
    const ShardedWeights* weights = nullptr;
    proto::GraphDef* initializer = nullptr;
    const proto::SignatureDef* initializerSignature = &proto::SignatureDef::default_instance();
};

/// Refuses a count past the limit.
void checkNodeCount(int64_t count);

/// Fills the model's graphs, ports and problems. Values are moved out of the messages.
void convertModel(const GraphSource& source, Model& model);

} // namespace kernelscope
