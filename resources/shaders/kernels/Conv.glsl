// An invocation makes PIXELS neighbouring pixels of two Values of channels, so that each input
// that it reads serves twice and each weight PIXELS times. The filter is [tap, input, output].
#ifndef PIXELS
#define PIXELS 8
#endif

uniform int pixels;
uniform int groups;
// Of one group.
uniform int inputChannels;
uniform int outputChannels;
// The taps and input channels that this pass sums.
uniform ivec2 tapRange;
uniform ivec2 channelRange;

void main() {
    int tile = invocation();
    int first = split(tile, (outputChannels + 2 * LANES - 1) / (2 * LANES)) * 2 * LANES;
    int second = min(first + LANES, outputChannels - LANES);
    int group = split(tile, groups);
    ivec2 channels = group * outputChannels + ivec2(first, second);
    int allOutputs = groups * outputChannels;
    int firstPixel = tile * PIXELS;
    ivec3 origin = locate(firstPixel);

    Value firstSums[PIXELS];
    Value secondSums[PIXELS];
    for (int p = 0; p < PIXELS; ++p) {
        firstSums[p] = startOf(min(firstPixel + p, pixels - 1), channels.x);
        secondSums[p] = startOf(min(firstPixel + p, pixels - 1), channels.y);
    }

    int tap = tapRange.x;
    do {
        int sources[PIXELS];
        ivec2 offset = tapAt(tap);
        ivec3 at = origin;
        for (int p = 0; p < PIXELS; ++p) {
            int pixel = firstPixel + p < pixels ? pixelUnder(at, offset) : -1;
            sources[p] = pixel < 0 ? -1 : (pixel * groups + group) * inputChannels;
            at = nextPixel(at);
        }
        int channel = channelRange.x;
        do {
            int row = (tap * inputChannels + channel) * allOutputs;
            Weights firstWeights = readWeights(row + channels.x, allOutputs);
            Weights secondWeights = readWeights(row + channels.y, allOutputs);
            for (int p = 0; p < PIXELS; ++p) {
                Value x = read(0, max(sources[p], 0) + channel);
                x = sources[p] < 0 ? Value(0) : x;
                firstSums[p] += firstWeights * x;
                secondSums[p] += secondWeights * x;
            }
            channel += LANES;
        } while (channel < channelRange.y);
    } while (++tap < tapRange.y);

    for (int p = 0; p < PIXELS; ++p) {
        int pixel = min(firstPixel + p, pixels - 1);
        if (firstPixel + p < pixels) {
            write(pixel * allOutputs + channels.x, activated(firstSums[p]));
            write(pixel * allOutputs + channels.y, activated(secondSums[p]));
        }
    }
}
