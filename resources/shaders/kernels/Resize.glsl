// Pairs are (row, column). Output pixel p lies at (p + before) * scale + after in the input.
uniform ivec2 inputSize;
uniform ivec2 outputSize;
uniform int channels;
uniform vec2 scale;
uniform vec2 before;
uniform vec2 after;

Value pixel(int image, int row, int column, int channel) {
    return read(0, ((image * inputSize.x + row) * inputSize.y + column) * channels + channel);
}

Result compute(int index) {
    int channel = split(index, channels);
    int column = split(index, outputSize.y);
    int row = split(index, outputSize.x);
    precise vec2 position = (vec2(row, column) + before) * scale + after;
    ivec2 low = clamp(ivec2(floor(position)), ivec2(0), inputSize - 1);
    Value topLeft = pixel(index, low.x, low.y, channel);
#ifdef NEAREST
    return topLeft;
#else
    ivec2 high = clamp(ivec2(ceil(position)), ivec2(0), inputSize - 1);
    vec2 weight = position - floor(position);
    Value bottomLeft = pixel(index, high.x, low.y, channel);
    Value top = topLeft + (pixel(index, low.x, high.y, channel) - topLeft) * weight.y;
    Value bottom = bottomLeft + (pixel(index, high.x, high.y, channel) - bottomLeft) * weight.y;
    return top + (bottom - top) * weight.x;
#endif
}
