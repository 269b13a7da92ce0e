#pragma once

#include "core/graph/attributes.h"
#include "graph_def.pb.h"

namespace kernelscope {

// TensorFlow's dtypes, shapes, tensors and attributes as our own. Large values are moved out of
// the message.

/// Empty for a type that Kernelscope does not have.
std::optional<DType> findDType(int type);
DeclaredShape convertShape(const proto::TensorShape& shape);

/// Whether the message holds any elements. TensorFlow reads one that has none as zeros.
bool hasElements(const proto::TensorValue& tensor);
/// Checks the tensor now, and decodes it when it is first used.
ConstantPtr convertTensor(proto::TensorValue& tensor);

Attribute convertAttribute(proto::AttrValue& value);

} // namespace kernelscope
