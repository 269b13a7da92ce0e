#include "gpu/buffer_pool.h"

#include <epoxy/gl.h>

#include <bit>

namespace kernelscope::gpu {
namespace {

constexpr int64_t idleBudget = int64_t{256} << 20;

/// Eight sizes in each power of two, so at most an eighth is wasted; and always whole texels.
int64_t sizeClass(int64_t bytes) {
    const int64_t step = std::max<int64_t>(std::bit_floor(static_cast<uint64_t>(bytes)) / 8, 64);
    // llvmpipe compiles a program again for a buffer whose size is a power of two, or has a
    // second byte of zero. No size is either.
    return ((bytes + step - 1) / step * step | 256) + 16;
}

} // namespace

PooledBuffer::PooledBuffer(int64_t bytes) : bytes_(bytes) {
    glGenBuffers(1, &name_);
    glBindBuffer(GL_COPY_WRITE_BUFFER, name_);
    glBufferData(GL_COPY_WRITE_BUFFER, bytes, nullptr, GL_DYNAMIC_COPY);
    if (glGetError() == GL_OUT_OF_MEMORY) {
        destroy();
        throw Error(fmt::format("OpenGL is out of memory for a buffer of {} bytes; try a smaller "
                                "input, or the CPU backend",
                                bytes),
                    Error::Kind::Machine);
    }
}

unsigned PooledBuffer::texture(bool packed) {
    unsigned& texture = textures_[packed ? 1 : 0];
    if (texture == 0) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_BUFFER, texture);
        // Integer views carry any bits unchanged; shaders reinterpret them as floats.
        glTexBuffer(GL_TEXTURE_BUFFER, packed ? GL_RGBA32I : GL_R32I, name_);
    }
    return texture;
}

void PooledBuffer::destroy() {
    glDeleteTextures(2, textures_.data());
    glDeleteBuffers(1, &name_);
}

PooledBuffer BufferPool::acquire(int64_t bytes) {
    bytes = sizeClass(bytes);
    // The one freed last is the most likely to be in a cache still.
    if (auto after = idle_.upper_bound(bytes);
        after != idle_.begin() && (--after)->first == bytes) {
        ++counters_.hits;
        idleBytes_ -= bytes;
        return idle_.extract(after).mapped();
    }
    ++counters_.misses;
    trimTo(std::max<int64_t>(idleBudget - bytes, 0));
    return PooledBuffer(bytes);
}

void BufferPool::release(const PooledBuffer& buffer) {
    idleBytes_ += buffer.bytes();
    idle_.emplace(buffer.bytes(), buffer);
}

CacheCounters BufferPool::counters() const {
    CacheCounters counters = counters_;
    counters.entries = std::ssize(idle_);
    return counters;
}

void BufferPool::trimTo(int64_t bytes) {
    while (idleBytes_ > bytes) {
        PooledBuffer largest = idle_.extract(std::prev(idle_.end())).mapped();
        idleBytes_ -= largest.bytes();
        largest.destroy();
        ++counters_.evictions;
    }
}

} // namespace kernelscope::gpu
