#pragma once

#include "core/plan/order_cache.h"

#include <array>
#include <map>

namespace kernelscope::gpu {

/// A buffer object, with its two views as a texture: one element, or four, for each texel.
class PooledBuffer {
public:
    explicit PooledBuffer(int64_t bytes);

    int64_t bytes() const { return bytes_; }
    unsigned name() const { return name_; }
    unsigned texture(bool packed);
    /// Not a destructor, since the context may be gone by then, and has freed everything itself.
    void destroy();

private:
    int64_t bytes_;
    unsigned name_ = 0;
    std::array<unsigned, 2> textures_{};
};

/// Keeps freed buffers for the next tensors of about their size.
class BufferPool {
public:
    /// Needs the context to be current.
    PooledBuffer acquire(int64_t bytes);
    /// Calls no OpenGL, so a tensor can be freed at any time.
    void release(const PooledBuffer& buffer);

    CacheCounters counters() const;
    int64_t idleBytes() const { return idleBytes_; }

private:
    void trimTo(int64_t bytes);

    std::multimap<int64_t, PooledBuffer> idle_;
    int64_t idleBytes_ = 0;
    CacheCounters counters_;
};

} // namespace kernelscope::gpu
