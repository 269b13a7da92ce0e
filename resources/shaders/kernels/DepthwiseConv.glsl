// Each channel has a filter of its own. An invocation makes PIXELS neighbouring pixels of one
// Value of channels. The filter is [tap, channel].
#ifndef PIXELS
#define PIXELS 4
#endif

uniform int pixels;
uniform int channels;
// The taps that this pass sums.
uniform ivec2 tapRange;

void main() {
    int tile = invocation();
    if (tile >= invocations) {
        return;
    }
    int channel = split(tile, channels / LANES) * LANES;
    int firstPixel = tile * PIXELS;

    ivec3 at[PIXELS];
    Value sums[PIXELS];
    for (int p = 0; p < PIXELS; ++p) {
        at[p] = p == 0 ? locate(firstPixel) : nextPixel(at[max(p - 1, 0)]);
        sums[p] = startOf(min(firstPixel + p, pixels - 1), channel);
    }

    ivec2 offset = tapAt(tapRange.x);
    for (int tap = tapRange.x; tap < tapRange.y; ++tap) {
        Value weight = read(1, tap * channels + channel);
        for (int p = 0; p < PIXELS; ++p) {
            int pixel = firstPixel + p < pixels ? pixelUnder(at[p], offset) : -1;
            Value x = read(0, max(pixel, 0) * channels + channel);
            sums[p] += pixel < 0 ? Value(0) : weight * x;
        }
        offset = offset.y + 1 < windowSize.y ? offset + ivec2(0, 1) : ivec2(offset.x + 1, 0);
    }

    for (int p = 0; p < PIXELS; ++p) {
        if (firstPixel + p < pixels) {
            write((firstPixel + p) * channels + channel, activated(sums[p]));
        }
    }
}
