// An invocation makes ROWS rows of one Value of columns, so each weight that it reads serves ROWS
// times.
#ifndef ROWS
#define ROWS 1
#endif

uniform int rows;
uniform int depth;
uniform int columns;
// The part of the depth that this pass sums.
uniform ivec2 depthRange;

void main() {
    int tile = invocation();
    int column = split(tile, columns / LANES) * LANES;
    int firstRow = split(tile, (rows + ROWS - 1) / ROWS) * ROWS;
    ivec4 matrices = offsetsOf(tile);

    Value sums[ROWS];
    for (int r = 0; r < ROWS; ++r) {
        sums[r] = startOf(tile * rows + min(firstRow + r, rows - 1), column);
    }
    int k = depthRange.x;
    do {
        Weights weights = readWeights(matrices[1] + k * columns + column, columns);
        for (int r = 0; r < ROWS; ++r) {
            sums[r] += weights * read(0, matrices[0] + min(firstRow + r, rows - 1) * depth + k);
        }
        k += LANES;
    } while (k < depthRange.y);
    for (int r = 0; r < ROWS; ++r) {
        if (firstRow + r < rows) {
            write((tile * rows + firstRow + r) * columns + column, activated(sums[r]));
        }
    }
}
