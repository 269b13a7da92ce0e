uniform int divisor;

Result compute(int index) {
    Chunk chunk = chunkOf(index);
    Value total = Value(IDENTITY);
    for (int step = chunk.begin; step < chunk.end; ++step) {
        total = combine(total, read(0, elementOf(chunk, step)));
    }
#if defined(OP_Mean) && defined(INTEGER_INPUT)
    total = sign(total) * (abs(total) / max(divisor, 1));
#elif defined(OP_Mean)
    total = divisor == 0 ? Value(NAN) : total / float(divisor);
#endif
    return total;
}
