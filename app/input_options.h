#pragma once

#include "core/input/inputs.h"

#include <QCommandLineParser>

namespace kernelscope {

/// --input, --shape, --seed and the preprocessing of images.
QList<QCommandLineOption> inputOptions();
QCommandLineOption shapeOption();

struct InputChoices {
    std::vector<InputSource> sources;
    Filling filling;
};

InputChoices parseInputOptions(const QCommandLineParser& arguments);
/// A source with no file for each --shape.
std::vector<InputSource> parseShapes(const QCommandLineParser& arguments,
                                     const Preprocessing& preprocessing = {});

/// The value of an option that takes a whole number, which is at least `minimum`.
int64_t parseCount(const QCommandLineParser& arguments, const QString& option, int64_t minimum,
                   int64_t fallback);

} // namespace kernelscope
