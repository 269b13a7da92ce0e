// Input 1 holds (row, column) points, and input 2 the image that each grid of points reads.
uniform int images;
uniform vec2 inputSize;
uniform int channels;
uniform int pointsPerGrid;
uniform float fill;

Value weighted(int image, vec2 at, int channel, float weight) {
    bool inside = all(greaterThanEqual(at, vec2(0))) && all(lessThan(at, inputSize));
    ivec2 size = ivec2(inputSize);
    int pixel = inside ? (image * size.x + int(at.x)) * size.y + int(at.y) : 0;
    Value value = inside ? read(0, pixel * channels + channel) : Value(fill);
    return weight == 0.0 ? Value(0) : weight * value;
}

Result compute(int index) {
    int channel = split(index, channels);
    vec2 point = intBitsToFloat(ivec2(readInt(1, 2 * index), readInt(1, 2 * index + 1)));
    split(index, pointsPerGrid);
    int image = checkedIndex(readInt(2, index), images);
    if (any(isnan(point)) || any(isinf(point))) {
        return Value(fill);
    }
#ifdef NEAREST
    vec2 whole = trunc(point);
    return weighted(image, whole + trunc(2.0 * (point - whole)), channel, 1.0);
#else
    vec2 low = floor(point);
    vec2 far = point - low;
    vec2 near = 1.0 - far;
    return weighted(image, low, channel, near.x * near.y) +
           weighted(image, low + vec2(0, 1), channel, near.x * far.y) +
           weighted(image, low + vec2(1, 0), channel, far.x * near.y) +
           weighted(image, low + vec2(1, 1), channel, far.x * far.y);
#endif
}
