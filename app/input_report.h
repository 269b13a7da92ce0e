#pragma once

#include "core/input/inputs.h"

class QJsonObject;

namespace kernelscope {

// What a model was given, and where each value came from.

QJsonObject inputsToJson(const std::vector<PreparedInput>& inputs);
void printInputs(const std::string& title, const std::vector<PreparedInput>& inputs);

} // namespace kernelscope
