void main() {
    int index = invocation() * LANES;
    write(index, compute(index));
}
