// After the first pass, input 1 holds the winners of the pass before, as positions in input 0.
uniform bool hasCandidates;
uniform int fullSize;

Result compute(int index) {
    Chunk chunk = chunkOf(index);
    Scalar best = Scalar(IDENTITY);
    int winner = 0;
    for (int step = chunk.begin; step < chunk.end; ++step) {
        int candidate = hasCandidates ? readInt(1, elementOf(chunk, step)) : step;
        int element = (chunk.outer * fullSize + candidate) * inner + chunk.inner;
        Scalar value = FROM_BITS(readInt(0, element));
#ifdef OP_Min
        bool better = value < best;
#else
        bool better = value > best;
#endif
        best = better ? value : best;
        winner = better ? candidate : winner;
    }
    return Result(winner);
}
