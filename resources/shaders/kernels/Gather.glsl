// Reads [batch, outer, addressed..., inner] and writes [batch, outer, picks, inner].
uniform int outer;
uniform int picks;
uniform int inner;
uniform int depth;
uniform int addressed[8];

Result compute(int index) {
    int position = split(index, inner);
    int pick = split(index, picks);
    int slice = index;
    split(index, outer);
    int coordinates = (index * picks + pick) * depth;
    for (int axis = 0; axis < depth; ++axis) {
        int size = addressed[axis];
        slice = slice * size + checkedIndex(readInt(1, coordinates + axis), size);
    }
    return read(0, slice * inner + position);
}
