#pragma once

#include "core/tensor/tensor.h"

#include <map>

namespace kernelscope {

using BufferId = int64_t;
constexpr BufferId noBuffer = 0;

/// What a resource or variant handle points to: a list, an array or a table.
class Container {
public:
    virtual ~Container() = default;
    /// "list of 12 float32 tensors".
    virtual std::string summary() const = 0;
};

/// Elements that a backend keeps outside host memory.
class DeviceMemory {
public:
    virtual ~DeviceMemory() = default;
    virtual Tensor read(const TensorSpec& spec) = 0;
};

/// Counts a backend's live buffers.
struct Ledger {
    int64_t liveBuffers = 0;
    int64_t liveBytes = 0;
    int64_t peakBytes = 0;
};

/// The elements behind one or more Values: on the host, on a device, or both. While shapes are
/// inferred, a large buffer has neither. Buffers belong to the thread that runs the model.
class Buffer {
public:
    Buffer(std::shared_ptr<Ledger> ledger, int64_t bytes);
    ~Buffer();
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    /// Unique in this process.
    BufferId id() const { return id_; }
    int64_t bytes() const { return bytes_; }
    bool isCountedBy(const Ledger& ledger) const { return ledger_.get() == &ledger; }

    std::optional<Tensor> host;
    std::shared_ptr<DeviceMemory> device;
    std::shared_ptr<Container> container;

    /// Another arrangement of the elements, such as a filter laid out for a tile. A backend makes
    /// it once and keeps it here, under a key that tells it from every other kind.
    template <typename T, typename Make>
    const T& layout(const Ints& key, Make make) {
        if (!layouts_.contains(key)) {
            if (layouts_.size() >= maxLayouts) {
                layouts_.clear();
            }
            layouts_.emplace(key, std::make_shared<T>(make()));
        }
        return *static_cast<const T*>(layouts_.at(key).get());
    }

private:
    static constexpr size_t maxLayouts = 8;

    std::map<Ints, std::shared_ptr<void>> layouts_;
    std::shared_ptr<Ledger> ledger_;
    BufferId id_;
    int64_t bytes_;
};

/// A tensor in a running model. Each copy is one reference to the buffer, which is freed with
/// the last. A default Value is dead: it stands for a branch that was not taken.
class Value {
public:
    Value() = default;
    Value(TensorSpec spec, std::shared_ptr<Buffer> buffer)
        : spec_(std::move(spec)), buffer_(std::move(buffer)) {}

    bool isDead() const { return !buffer_; }
    const TensorSpec& spec() const { return spec_; }
    DType dtype() const { return spec_.dtype; }
    const Shape& shape() const { return spec_.shape; }
    int rank() const { return spec_.shape.rank(); }
    int64_t count() const { return spec_.shape.count(); }

    Buffer& buffer() const { return *buffer_; }
    const std::shared_ptr<Buffer>& sharedBuffer() const { return buffer_; }
    int references() const { return static_cast<int>(buffer_.use_count()); }

    /// The elements on the host, read back from the device if they are not there yet.
    Tensor read() const;
    /// The same, but leaves no copy on the host, so that looking changes nothing in the run.
    Tensor peek() const;

    /// What this handle points to. Another kind of container, or none, is refused.
    template <typename T>
    std::shared_ptr<T> container() const {
        auto found = std::dynamic_pointer_cast<T>(buffer_->container);
        require(found != nullptr, "its {} input is not the kind of handle that it needs", dtype());
        return found;
    }

private:
    TensorSpec spec_;
    std::shared_ptr<Buffer> buffer_;
};

using Values = std::vector<Value>;

std::vector<TensorSpec> specsOf(const Values& values);

/// Thrown by Value::read while shapes are inferred, when a shape depends on data.
class ValueUnknown : public std::exception {};

} // namespace kernelscope
