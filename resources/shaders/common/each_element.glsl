void main() {
    if (invocation() < invocations) {
        int index = invocation() * LANES;
        write(index, compute(index));
    }
}
