uniform int width;
uniform int channels;

// Output column x reads input column width - 1 - x.
Result compute(int index) {
    int channel = split(index, channels);
    int x = split(index, width);
    int row = index;
    return read(0, (row * width + (width - 1 - x)) * channels + channel);
}
