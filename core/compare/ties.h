#pragma once

#include "core/compare/difference.h"
#include "core/graph/graph.h"
#include "core/tensor/value.h"

namespace kernelscope {

/// The difference between two results of a node on the same inputs. Where an output holds the
/// positions of extremes, as in ArgMax and TopK, the values at those positions are compared, so
/// that breaking a tie another way is no error.
Difference ownDifference(const Node& node, int port, const Values& inputs, const Tensor& a,
                         const Tensor& b);

} // namespace kernelscope
