// Shared by MatMul and the convolutions. Input 2 holds what the sums start from: the bias, or
// the sums of the pass before, where a long product is split.

uniform bool hasStart;
// Zero for a bias, which is the same for every row or pixel.
uniform int startStride;
uniform vec2 clampRange;

Value startOf(int row, int channel) {
    return hasStart ? read(2, row * startStride + channel) : Value(0);
}

Result activated(Value sum) {
#ifdef INTEGER_INPUT
    return sum;
#else
    return mix(clamp(sum, clampRange.x, clampRange.y), sum, isnan(sum));
#endif
}

// The weights from LANES input channels to LANES output channels. Times a Value, it is a Value.
#if LANES == 4
#define Weights mat4
Weights readWeights(int index, int rowStride) {
    return mat4(read(1, index), read(1, index + rowStride), read(1, index + 2 * rowStride),
                read(1, index + 3 * rowStride));
}
#else
#define Weights Scalar
Weights readWeights(int index, int rowStride) { return read(1, index); }
#endif
