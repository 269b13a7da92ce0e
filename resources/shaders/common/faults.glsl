// The first fault of a run is kept, and is read with the results.
layout(std430, binding = 1) buffer Fault {
    int pass;
    int kind;
    int value;
    int limit;
} fault;

uniform int passNumber;

const int INDEX_OUT_OF_RANGE = 0;
const int ZERO_DIVISOR = 1;
const int NEGATIVE_POWER = 2;

void reportFault(int kind, int value, int limit) {
    if (atomicCompSwap(fault.pass, 0, passNumber) == 0) {
        fault.kind = kind;
        fault.value = value;
        fault.limit = limit;
    }
}

int checkedIndex(int index, int size) {
    if (index < 0 || index >= size) {
        reportFault(INDEX_OUT_OF_RANGE, index, size);
        return 0;
    }
    return index;
}
