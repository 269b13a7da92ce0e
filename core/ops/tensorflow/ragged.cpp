#include "core/kernels/routines/ragged.h"
#include "core/kernels/routines/sequences.h"
#include "core/ops/common/layout.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

Values lowerRaggedRange(OpContext& op) {
    return op.sink().dispatch(routines::raggedRange(op.attribute("Tsplits", DType::Int64)),
                              op.inputs(0, 3));
}

Values lowerRaggedGather(OpContext& op) {
    const size_t levels = std::max<size_t>(op.inputs().size(), 3) - 2;
    const Value& values = op.input(levels);
    Values operands = op.inputs(0, levels);
    operands.insert(operands.begin(), op.input(levels + 1));
    Values outputs = op.sink().dispatch(routines::raggedGather(values.shape()[0]), operands);
    outputs.back() = op.sink().call(kernel::Gather{}, {values, outputs.back()});
    return outputs;
}

Values lowerRaggedTensorToTensor(OpContext& op) {
    const Value& values = op.input(1);
    std::vector<routines::Partition> partitions;
    std::optional<int64_t> rows;
    for (const std::string& type : op.attribute<std::vector<std::string>>("row_partition_types")) {
        if (type == "FIRST_DIM_SIZE" && partitions.empty() && !rows) {
            rows = checkedSize(op.integer(3), "the number of rows");
        } else {
            require(type == "ROW_SPLITS" || type == "VALUE_ROWIDS",
                    "the row partition '{}' is not supported here", type);
            partitions.push_back(type == "ROW_SPLITS" ? routines::Partition::RowSplits
                                                      : routines::Partition::RowOfEachItem);
        }
    }
    const Values tensors = op.inputs(rows ? 4 : 3, op.inputs().size());
    require(!tensors.empty() && tensors.size() == partitions.size(),
            "{} row partitions are named, but {} are given", partitions.size(), tensors.size());

    const int outerRank = static_cast<int>(partitions.size()) + 1;
    const Shape item = values.shape().without(0);
    const Shape wanted(op.input(0).rank() == 0 ? Ints(outerRank + item.rank(), Shape::anySize)
                                               : op.ints(0));
    require(wanted.rank() >= outerRank && wanted.slice(outerRank, wanted.rank()).admits(item),
            "shape {} does not fit {} ragged axes of values of shape {}", wanted, partitions.size(),
            item);
    const Value cells = op.sink().call(
        routines::raggedToDense(partitions, wanted.slice(0, outerRank), rows, values.shape()[0]),
        tensors);
    const Value choices = concat(op, {values, broadcastTo(op, op.input(2), Shape{1} + item)}, 0);
    return op.sink().dispatch(kernel::Gather{}, {choices, cells});
}

} // namespace

OpFamily raggedOps() {
    using enum OpKind;
    return {
        {"RaggedRange", Other, "Makes a range of its own length for each row.",
         "starts limits steps", lowerRaggedRange},
        {"RaggedGather", Indexing, "Picks rows of a ragged tensor, by index.",
         "splits... values indices", lowerRaggedGather},
        {"RaggedTensorToTensor", Layout, "Pads or cuts the rows of a ragged tensor to one length.",
         "shape values default partition...", lowerRaggedTensorToTensor},
    };
}

} // namespace kernelscope::ops::tensorflow
