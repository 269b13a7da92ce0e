uniform int channels;

Result compute(int index) {
    int channel = split(index, channels);
    ivec3 at = locate(index);
    Value total = Value(IDENTITY);
    int count = 0;
    for (int row = 0; row < windowSize.x; ++row) {
        for (int column = 0; column < windowSize.y; ++column) {
            int pixel = pixelUnder(at, ivec2(row, column));
            if (pixel >= 0) {
                total = combine(total, read(0, pixel * channels + channel));
                ++count;
            }
        }
    }
#ifdef OP_Mean
    total /= Scalar(count);
#endif
    return total;
}
