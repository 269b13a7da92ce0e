#pragma once

#include "core/tensor/statistics.h"

#include <QString>

namespace kernelscope {

/// "min 0    max 3.41    mean 0.286    zeros 41%    no NaN or infinity".
QString statisticsText(const Tensor& tensor, const Statistics& statistics);

/// The counts of NaNs and infinities; empty if there are none.
QString nonFiniteText(const Statistics& statistics);

} // namespace kernelscope
