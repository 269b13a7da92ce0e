// A row of the output is a row of each input in turn.
uniform int rowLength;
uniform int lengths[INPUT_COUNT];

Result compute(int index) {
    int column = split(index, rowLength);
    Value value = Value(0);
    for (int part = 0; part < INPUT_COUNT; ++part) {
        if (column >= 0 && column < lengths[part]) {
            value = read(part, index * lengths[part] + column);
        }
        column -= lengths[part];
    }
    return value;
}
