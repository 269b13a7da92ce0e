#pragma once

#include "app/compared_sides.h"

class QJsonObject;

namespace kernelscope {

// All that `compare` tells.

QJsonObject toJson(const Comparison& comparison, const ComparedSides& sides);
void printAsTables(const Comparison& comparison, const ComparedSides& sides);

} // namespace kernelscope
