#pragma once

#include "core/ops/op_table.h"

namespace kernelscope::ops {

/// In these tables a definition's name may list several ops, separated by spaces.
using OpFamily = std::vector<OpDefinition>;

} // namespace kernelscope::ops

namespace kernelscope::ops::tensorflow {

OpFamily activationOps();
OpFamily arithmeticOps();
OpFamily blockOps();
OpFamily controlOps();
OpFamily convolutionOps();
OpFamily creationOps();
OpFamily functionOps();
OpFamily imageOps();
OpFamily indexingOps();
OpFamily layoutOps();
OpFamily logicOps();
OpFamily matrixOps();
OpFamily normalizationOps();
OpFamily poolingOps();
OpFamily reductionOps();
OpFamily slicingOps();

OpFamily allOps();

} // namespace kernelscope::ops::tensorflow
