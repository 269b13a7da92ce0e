#pragma once

#include "core/graph/model.h"

#include <string_view>

namespace kernelscope {

/// Reads a model file, or the one model in a folder. Content decides the format. A model that
/// can be drawn opens, with its faults in Model::problems; anything else is refused.
ModelPtr openModel(const std::string& path);

/// Reads a text GraphDef from memory.
ModelPtr modelFromText(std::string_view text);

} // namespace kernelscope
