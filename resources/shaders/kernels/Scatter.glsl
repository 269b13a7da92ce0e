// Each slice of the output collects its own updates, so the result does not depend on timing.
// Input 2 lists the updates by slice, and input 3 says where each slice's list begins.
uniform int inner;
uniform bool add;
// The part of each list that this pass takes.
uniform ivec2 range;

Result compute(int index) {
    Value value = read(0, index);
    int position = split(index, inner);
    int list = readInt(3, index);
    int end = min(readInt(3, index + 1), list + range.y);
    for (int entry = list + range.x; entry < end; ++entry) {
        Value update = read(1, readInt(2, entry) * inner + position);
        value = add ? value + update : update;
    }
    return value;
}
