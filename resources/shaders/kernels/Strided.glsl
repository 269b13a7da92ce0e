uniform int start;

// Transpose, slice, reverse, tile and broadcast differ only in their strides.
Result compute(int index) { return read(0, start + offsetsOf(index)[0]); }
