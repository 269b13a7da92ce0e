// A tensor seen as [outer, size, inner], with the middle axis cut into chunks. An invocation
// walks one chunk, since drivers limit how long a loop may run.

uniform int size;
uniform int inner;
uniform int chunkLength;
uniform int chunks;

struct Chunk {
    int outer;
    int inner;
    int begin;
    int end;
};

// The chunk for an element of [outer, chunks, inner].
Chunk chunkOf(int index) {
    int position = split(index, inner);
    int begin = split(index, chunks) * chunkLength;
    return Chunk(index, position, begin, min(begin + chunkLength, size));
}

int elementOf(Chunk chunk, int step) { return (chunk.outer * size + step) * inner + chunk.inner; }
