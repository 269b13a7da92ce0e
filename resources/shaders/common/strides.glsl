#ifndef RANK
#define RANK 2
#endif

uniform int sizes[RANK];
// For each axis of the output, the stride of up to four inputs along it.
uniform ivec4 strides[RANK];

// Where each input is read for this element of the output.
ivec4 offsetsOf(int index) {
    ivec4 offsets = ivec4(0);
    for (int axis = RANK - 1; axis > 0; --axis) {
        offsets += split(index, sizes[axis]) * strides[axis];
    }
    return offsets + index * strides[0];
}
