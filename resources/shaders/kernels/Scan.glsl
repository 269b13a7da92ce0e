uniform bool exclusive;
uniform bool reverse;

// With several chunks, input 1 holds the total of all that come before each.
void main() {
    int index = invocation() * LANES;
    Chunk chunk = chunkOf(index);
    Value total = chunks > 1 ? read(1, index) : Value(IDENTITY);
    for (int step = chunk.begin; step < chunk.end; ++step) {
        int element = elementOf(chunk, reverse ? chunk.begin + chunk.end - 1 - step : step);
        Value next = combine(total, read(0, element));
        write(element, exclusive ? total : next);
        total = next;
    }
}
