Result compute(int index) {
    ivec4 offsets = offsetsOf(index);
    Ints condition = readInts(0, offsets[0]);
    Value a = read(1, offsets[1]);
    Value b = read(2, offsets[2]);
    for (int lane = 0; lane < LANES; ++lane) {
        LANE(a, lane) = LANE(condition, lane) != 0 ? LANE(a, lane) : LANE(b, lane);
    }
    return a;
}
