uniform float alpha;

ResultScalar apply(Scalar x) {
#if defined(OP_Abs)
    return abs(x);
#elif defined(OP_Neg)
    return -x;
#elif defined(OP_Sign)
    return sign(x);
#elif defined(OP_Square)
    return x * x;
#elif defined(OP_Relu)
    return max(x, Scalar(0));
#elif defined(OP_Relu6)
    return clamp(x, Scalar(0), Scalar(6));
#elif defined(OP_Invert)
    return ~x;
#elif defined(OP_LogicalNot)
    return 1 - x;
#elif defined(OP_Reciprocal) && defined(INTEGER_INPUT)
    return abs(x) == 1 ? x : 0;
#elif defined(INTEGER_INPUT)
    return x;
#elif defined(OP_Reciprocal)
    return 1.0 / x;
#elif defined(OP_Ceil)
    return ceil(x);
#elif defined(OP_Floor)
    return floor(x);
#elif defined(OP_Round)
    return roundEven(x);
#elif defined(OP_LeakyRelu)
    return x > 0.0 ? x : alpha * x;
#elif defined(OP_Sqrt)
    return squareRoot(x);
#elif defined(OP_Rsqrt)
    return x < 0.0 ? NAN : x == 0.0 ? withSignOf(INFINITY, x) : isinf(x) ? 0.0 : inversesqrt(x);
#elif defined(OP_Exp)
    return exponential(x);
#elif defined(OP_Expm1)
    return expMinusOne(x);
#elif defined(OP_Log)
    return logarithm(x);
#elif defined(OP_Log1p)
    return logOnePlus(x);
#elif defined(OP_Sigmoid)
    return 1.0 / (1.0 + exponential(-x));
#elif defined(OP_Softplus)
    return max(x, 0.0) + logOnePlus(exponential(-abs(x)));
#elif defined(OP_Elu)
    return x > 0.0 ? x : expMinusOne(x);
#elif defined(OP_Selu)
    return 1.05070098736 * (x > 0.0 ? x : 1.67326324235 * expMinusOne(x));
#elif defined(OP_Erf)
    return errorFunction(x);
#elif defined(OP_Sin)
    return sineAfter(x, 0);
#elif defined(OP_Cos)
    return sineAfter(x, 1);
#elif defined(OP_Tan)
    return sineAfter(x, 0) / sineAfter(x, 1);
#elif defined(OP_Asin)
    return angleOf(x, squareRoot((1.0 - x) * (1.0 + x)));
#elif defined(OP_Acos)
    return angleOf(squareRoot((1.0 - x) * (1.0 + x)), x);
#elif defined(OP_Atan)
    return arcTangent(x);
#elif defined(OP_Sinh)
    return abs(x) < 9.0 ? 0.5 * (expMinusOne(x) - expMinusOne(-x))
                        : withSignOf(exponential(abs(x) - log(2.0)), x);
#elif defined(OP_Cosh)
    return exponential(x - log(2.0)) + exponential(-x - log(2.0));
#elif defined(OP_Tanh)
    float e = expMinusOne(-2.0 * abs(x));
    return withSignOf(-e / (e + 2.0), x);
#elif defined(OP_Asinh)
    float a = abs(x);
    float moderate = logOnePlus(a + a * a / (1.0 + sqrt(1.0 + a * a)));
    return withSignOf(a > 1e4 ? logarithm(a) + log(2.0) : moderate, x);
#elif defined(OP_Acosh)
    float moderate = logOnePlus(x - 1.0 + sqrt((x - 1.0) * (x + 1.0)));
    return x < 1.0 ? NAN : x > 1e4 ? logarithm(x) + log(2.0) : moderate;
#elif defined(OP_Atanh)
    return abs(x) > 1.0 ? NAN : 0.5 * (logOnePlus(x) - logOnePlus(-x));
#elif defined(OP_IsFinite)
    return int(!isinf(x) && !isnan(x));
#elif defined(OP_IsInf)
    return int(isinf(x));
#elif defined(OP_IsNan)
    return int(isnan(x));
#else
    return x;
#endif
}

Result compute(int index) {
    Value x = read(0, index);
    Result result;
    for (int lane = 0; lane < LANES; ++lane) {
        LANE(result, lane) = apply(LANE(x, lane));
    }
#ifndef INTEGER_OUTPUT
    // Many of the built-in functions lose NaN.
    result = mix(result, x, isnan(x));
#endif
    return result;
}
