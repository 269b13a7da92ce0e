// Each channel has a filter of its own; the filter is [tap, channel]. An invocation makes PIXELS
// pixels of one row. As the window moves one stride on, each of them sees what its right-hand
// neighbour saw before, so most taps read only one new pixel.
#ifndef PIXELS
#define PIXELS 8
#endif

uniform int channels;
// How many taps further that is; the window's width if the dilation never lines them up.
uniform int tapStep;

Value pixel(int rowStart, int column, int channel) {
    bool inside = rowStart >= 0 && uint(column) < uint(inputSize.y);
    Value x = read(0, (inside ? rowStart + column : 0) * channels + channel);
    return inside ? x : Value(0);
}

void main() {
    int tile = invocation();
    int channel = split(tile, channels / LANES) * LANES;
    int firstColumn = split(tile, (outputSize.y + PIXELS - 1) / PIXELS) * PIXELS;
    int firstPixel = tile * outputSize.y + firstColumn;
    int row = split(tile, outputSize.x);

    Value sums[PIXELS];
    for (int p = 0; p < PIXELS; ++p) {
        sums[p] = startOf(0, channel);
    }

    int tapRow = 0;
    do {
        int y = row * stride.x - padding.x + tapRow * dilation.x;
        int rowStart = uint(y) < uint(inputSize.x) ? (tile * inputSize.x + y) * inputSize.y : -1;
        int firstTap = 0;
        do {
            int x = firstColumn * stride.y - padding.y + firstTap * dilation.y;
            Value seen[PIXELS];
            for (int p = 1; p < PIXELS; ++p) {
                seen[p] = pixel(rowStart, x, channel);
                x += stride.y;
            }
            int tap = firstTap;
            do {
                Value weight = read(1, (tapRow * windowSize.y + tap) * channels + channel);
                for (int p = 0; p < PIXELS - 1; ++p) {
                    seen[p] = seen[p + 1];
                }
                seen[PIXELS - 1] = pixel(rowStart, x, channel);
                x += stride.y;
                for (int p = 0; p < PIXELS; ++p) {
                    sums[p] += weight * seen[p];
                }
                tap += tapStep;
            } while (tap < windowSize.y);
        } while (++firstTap < tapStep);
    } while (++tapRow < windowSize.x);

    for (int p = 0; p < PIXELS; ++p) {
        if (firstColumn + p < outputSize.y) {
            write((firstPixel + p) * channels + channel, activated(sums[p]));
        }
    }
}
