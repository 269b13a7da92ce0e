// Shared by the kernels that fold many elements into one.

#if defined(OP_Max) || defined(OP_Any)
#define FOLD(a, b) larger(a, b)
#elif defined(OP_Min) || defined(OP_All)
#define FOLD(a, b) smaller(a, b)
#elif defined(OP_Prod)
#define FOLD(a, b) (a * b)
#else
#define FOLD(a, b) (a + b)
#endif

#if defined(OP_Max)
#define IDENTITY LOWEST
#elif defined(OP_Min)
#define IDENTITY HIGHEST
#elif defined(OP_Prod) || defined(OP_All)
#define IDENTITY 1
#else
#define IDENTITY 0
#endif

Value combine(Value a, Value b) {
    for (int lane = 0; lane < LANES; ++lane) {
        LANE(a, lane) = FOLD(LANE(a, lane), LANE(b, lane));
    }
    return a;
}
