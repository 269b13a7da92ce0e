#pragma once

#include "core/graph/attributes.h"
#include "graph_def.pb.h"

namespace kernelscope {

// Our dtypes, shapes, tensors and attributes as TensorFlow's.

proto::DataType storedDType(DType dtype);
void storeShape(const DeclaredShape& shape, proto::TensorShape& stored);
/// A tensor without its elements.
void storeSpec(const TensorSpec& spec, proto::TensorValue& stored);
void storeAttribute(const Attribute& attribute, proto::AttrValue& stored);

} // namespace kernelscope
