#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {

OpFamily allOps() {
    OpFamily all;
    for (const auto family : {activationOps, arithmeticOps, blockOps, controlOps, convolutionOps,
                              creationOps, functionOps, imageOps, indexingOps, layoutOps, logicOps,
                              matrixOps, normalizationOps, poolingOps, reductionOps, slicingOps}) {
        std::ranges::move(family(), std::back_inserter(all));
    }
    return all;
}

} // namespace kernelscope::ops::tensorflow
