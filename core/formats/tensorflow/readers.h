#pragma once

#include "core/graph/model.h"

namespace kernelscope {

// Each fills a model whose `path` is set, and refuses a file that cannot be drawn.

/// A GraphDef or a MetaGraphDef.
void readBinaryGraphDef(std::string_view contents, Model& model);
void readTextGraphDef(std::string_view text, Model& model);

/// A TF.js graph model, or a bare GraphDef as JSON. False if it is some other JSON.
bool readJsonModel(std::string_view text, Model& model);

bool looksLikeBinaryGraphDef(std::string_view contents);
bool looksLikeTextGraphDef(std::string_view text);

} // namespace kernelscope
