#ifndef RANK
#define RANK 2
#endif

// For each axis: the input's size, the padding before it, and the output's size.
uniform ivec3 axes[RANK];
uniform int fillBits;
uniform bool mirror;
// 1 if the mirror repeats the edge.
uniform int edge;

Result compute(int index) {
    int source = 0;
    int stride = 1;
    bool inside = true;
    for (int axis = RANK - 1; axis >= 0; --axis) {
        int size = axes[axis].x;
        int at = (axis == 0 ? index : split(index, axes[axis].z)) - axes[axis].y;
        inside = inside && at >= 0 && at < size;
        at = at < 0 ? -at - edge : at >= size ? 2 * (size - 1) - at + edge : at;
        source += at * stride;
        stride *= size;
    }
    bool copies = inside || mirror;
    Value value = read(0, copies ? source : 0);
    return copies ? value : FROM_BITS(Ints(fillBits));
}
