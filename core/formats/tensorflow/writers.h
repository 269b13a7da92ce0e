#pragma once

#include "core/graph/model.h"

namespace kernelscope {

std::string binaryGraphDef(const Model& model);
std::string textGraphDef(const Model& model);

/// Also writes the weights, beside it.
void writeTfjsModel(const Model& model, const std::string& path);

} // namespace kernelscope
