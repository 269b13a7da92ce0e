// Adds INPUT_COUNT tensors of one shape. A longer sum is split over several passes.
Result compute(int index) {
    Value sum = read(0, index);
    for (int term = 1; term < INPUT_COUNT; ++term) {
        sum += read(term, index);
    }
    return sum;
}
