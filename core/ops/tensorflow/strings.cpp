#include "core/kernels/routines/strings.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

Values lowerStringSplit(OpContext& op) {
    require(op.input(1).count() == 1, "the delimiters must be one string, not shape {}",
            op.input(1).shape());
    const std::string delimiters = op.input(1).read().values<std::string>().front();
    return op.sink().dispatch(routines::splitStrings(delimiters, op.attribute("skip_empty", true)),
                              {op.input(0)});
}

Values lowerStringNGrams(OpContext& op) {
    const routines::NGrams settings{
        op.attribute<Ints>("ngram_widths"),
        op.attribute<std::string>("separator", ""),
        op.attribute<std::string>("left_pad", ""),
        op.attribute<std::string>("right_pad", ""),
        checkedSize(op.attribute<int64_t>("pad_width", 0), "pad_width", -1),
        op.attribute("preserve_short_sequences", false)};
    for (const int64_t width : settings.widths) {
        checkedSize(width, "the width of an n-gram", 1);
    }
    return op.sink().dispatch(routines::nGrams(settings), op.inputs(0, 2));
}

Values lowerStringToHashBucketFast(OpContext& op) {
    return op.sink().dispatch(routines::hashToBuckets(op.attribute<int64_t>("num_buckets")),
                              {op.input(0)});
}

Values lowerStaticRegexReplace(OpContext& op) {
    const kernel::Routine replace = routines::replaceMatches(
        op.attribute<std::string>("pattern"), op.attribute<std::string>("rewrite", ""),
        op.attribute("replace_global", true));
    return op.sink().dispatch(replace, {op.input(0)});
}

} // namespace

OpFamily stringOps() {
    using enum OpKind;
    return {
        {"StringSplit", Other, "Cuts strings into pieces, given as a sparse matrix.",
         "strings delimiters", lowerStringSplit},
        {"StringNGrams", Other, "Joins each run of neighbouring tokens into one string.",
         "tokens splits", lowerStringNGrams},
        {"StringToHashBucketFast", Other, "Hashes each string to the number of a bucket.",
         "strings", lowerStringToHashBucketFast},
        {"StaticRegexReplace", Other, "Rewrites the matches of a regular expression.", "strings",
         lowerStaticRegexReplace},
    };
}

} // namespace kernelscope::ops::tensorflow
