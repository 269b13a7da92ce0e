#ifdef INTEGER_INPUT
// GLSL leaves division undefined for negative operands.
int divide(int a, int b) {
    if (b == 0) {
        reportFault(ZERO_DIVISOR, 0, 0);
        return 0;
    }
    int quotient = int(uint(abs(a)) / uint(abs(b)));
    return (a < 0) == (b < 0) ? quotient : -quotient;
}

int remainderOf(int a, int b) { return a - divide(a, b) * b; }

int power(int base, int exponent) {
    if (exponent < 0) {
        reportFault(NEGATIVE_POWER, 0, 0);
    }
    int result = 1;
    for (; exponent > 0; exponent >>= 1) {
        result *= (exponent & 1) == 1 ? base : 1;
        base *= base;
    }
    return result;
}
#else
float divide(float a, float b) { return a / b; }
#endif

// Whether truncating the quotient moved it up, away from its floor.
bool roundsUp(Scalar rest, Scalar b) {
    return rest != Scalar(0) && (rest > Scalar(0)) != (b > Scalar(0));
}

ResultScalar apply(Scalar a, Scalar b) {
#if defined(OP_Sub)
    return a - b;
#elif defined(OP_Mul)
    return a * b;
#elif defined(OP_Div)
    return divide(a, b);
#elif defined(OP_DivNoNan)
    return b == Scalar(0) ? b : divide(a, b == Scalar(0) ? Scalar(1) : b);
#elif defined(OP_Mod)
    return remainderOf(a, b);
#elif defined(OP_FloorMod)
    Scalar rest = remainderOf(a, b);
    return roundsUp(rest, b) ? rest + b : rest;
#elif defined(OP_FloorDiv) && defined(INTEGER_INPUT)
    return divide(a, b) - int(roundsUp(remainderOf(a, b), b));
#elif defined(OP_FloorDiv)
    return floor(a / b);
#elif defined(OP_Pow)
    return power(a, b);
#elif defined(OP_Atan2)
    return angleOf(a, b);
#elif defined(OP_Maximum)
    return larger(a, b);
#elif defined(OP_Minimum)
    return smaller(a, b);
#elif defined(OP_SquaredDifference)
    return (a - b) * (a - b);
#elif defined(OP_Prelu)
    return a > Scalar(0) ? a : a * b;
#elif defined(OP_BitwiseAnd) || defined(OP_LogicalAnd)
    return a & b;
#elif defined(OP_BitwiseOr) || defined(OP_LogicalOr)
    return a | b;
#elif defined(OP_BitwiseXor)
    return a ^ b;
#elif defined(OP_Equal)
    return int(a == b);
#elif defined(OP_NotEqual)
    return int(a != b);
#elif defined(OP_Less)
    return int(a < b);
#elif defined(OP_LessEqual)
    return int(a <= b);
#elif defined(OP_Greater)
    return int(a > b);
#elif defined(OP_GreaterEqual)
    return int(a >= b);
#else
    return a + b;
#endif
}

uniform int elements;

Result compute(int index) {
    ivec4 offsets = offsetsOf(index);
    Value a = read(0, offsets[0]);
    Value b = read(1, offsets[1]);
    Result result;
    for (int lane = 0; lane < LANES; ++lane) {
        // The last texel may reach past the end, where a divisor would be whatever was there.
        LANE(result, lane) = apply(LANE(a, lane), index + lane < elements ? LANE(b, lane) : Scalar(1));
    }
    return result;
}
