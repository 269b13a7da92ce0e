// A window that slides over NHWC images. Pairs are (row, column).

uniform ivec2 inputSize;
uniform ivec2 outputSize;
uniform ivec2 windowSize;
uniform ivec2 stride;
uniform ivec2 dilation;
uniform ivec2 padding;

// The (row, column, image) of an output pixel.
ivec3 locate(int pixel) {
    int column = split(pixel, outputSize.y);
    int row = split(pixel, outputSize.x);
    return ivec3(row, column, pixel);
}

ivec3 nextPixel(ivec3 at) {
    bool endOfRow = at.y + 1 == outputSize.y;
    bool endOfImage = endOfRow && at.x + 1 == outputSize.x;
    return endOfImage ? ivec3(0, 0, at.z + 1) : endOfRow ? ivec3(at.x + 1, 0, at.z)
                                                         : at + ivec3(0, 1, 0);
}

ivec2 tapAt(int tap) {
    int column = split(tap, windowSize.y);
    return ivec2(tap, column);
}

// The input pixel under a tap of the window at an output pixel; -1 on padding.
int pixelUnder(ivec3 at, ivec2 tap) {
#ifdef TRANSPOSED
    ivec2 reach = at.xy + padding - tap * dilation;
    ivec2 source = ivec2(uvec2(max(reach, 0)) / uvec2(stride));
    source = source * stride == reach ? source : ivec2(-1);
#else
    ivec2 source = at.xy * stride - padding + tap * dilation;
#endif
    bool inside = all(lessThan(uvec2(source), uvec2(inputSize)));
    return inside ? (at.z * inputSize.x + source.x) * inputSize.y + source.y : -1;
}
