ResultScalar convert(Scalar x) {
#if defined(TO_BOOL)
    return int(x != Scalar(0));
#elif defined(INTEGER_OUTPUT) && !defined(INTEGER_INPUT)
    return abs(x) < 2147483648.0 ? int(x) : LOWEST_INT;
#else
    return ResultScalar(x);
#endif
}

Result compute(int index) {
    Value x = read(0, index);
    Result result;
    for (int lane = 0; lane < LANES; ++lane) {
        LANE(result, lane) = convert(LANE(x, lane));
    }
    return result;
}
