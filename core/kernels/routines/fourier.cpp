#include "core/kernels/routines/fourier.h"

#include "core/kernels/routines/complex.h"

#include <kissfft.hh>

#include <bit>
#include <numbers>

namespace kernelscope::routines {
namespace {

using Signal = std::vector<Complex>;

/// KISS FFT takes time in proportion to the largest prime factor of the length.
bool hasOnlySmallFactors(int64_t length) {
    for (int64_t factor = 2; factor < 64; ++factor) {
        while (length % factor == 0) {
            length /= factor;
        }
    }
    return length == 1;
}

/// The forward transform of one length. A length with a large prime factor becomes a convolution
/// with a chirp (Bluestein's algorithm), whose transforms can be of a power of two.
class Transform {
public:
    explicit Transform(size_t length)
        : size_(hasOnlySmallFactors(length) ? length : std::bit_ceil(2 * length)),
          kiss_(size_, false) {
        if (size_ == length) {
            return;
        }
        Signal filter(size_);
        for (size_t index = 0; index < length; ++index) {
            const auto halfTurns =
                static_cast<double>(index * index % (2 * length)) / static_cast<double>(length);
            chirp_.push_back(std::polar(1.0, -std::numbers::pi * halfTurns));
            filter[index] = filter[(size_ - index) % size_] = std::conj(chirp_.back());
        }
        filterSpectrum_ = direct(filter);
    }

    Signal operator()(Signal signal) const {
        if (chirp_.empty()) {
            return direct(signal);
        }
        std::ranges::transform(signal, chirp_, signal.begin(), std::multiplies());
        signal.resize(size_);
        signal = direct(signal);
        std::ranges::transform(signal, filterSpectrum_, signal.begin(),
                               [](Complex a, Complex b) { return std::conj(a * b); });
        signal = direct(signal);
        signal.resize(chirp_.size());
        std::ranges::transform(signal, chirp_, signal.begin(), [this](Complex a, Complex b) {
            return std::conj(a) * b / static_cast<double>(size_);
        });
        return signal;
    }

private:
    Signal direct(const Signal& signal) const {
        Signal spectrum(size_);
        kiss_.transform(signal.data(), spectrum.data());
        return spectrum;
    }

    size_t size_;
    kissfft<double> kiss_;
    Signal chirp_;
    Signal filterSpectrum_;
};

enum class Direction { Forward, Inverse, InverseOfHalf };

/// Transforms each row, cut or padded to `length`, and keeps the first `kept` terms.
Tensor transformRows(const Tensor& input, int64_t length, int64_t kept, Direction direction) {
    const Tensor x = input.converted(DType::Complex128);
    const int64_t given = x.shape()[-1];
    Tensor result = Tensor::zeros({DType::Complex128, x.shape().with(-1, kept)});
    if (result.count() == 0 || x.count() == 0 || length == 0) {
        return result;
    }
    const Transform transform(length);
    for (int64_t row = 0; row * kept < result.count(); ++row) {
        Signal signal(length);
        std::ranges::copy(x.values<Complex>().subspan(row * given, std::min(given, length)),
                          signal.begin());
        if (direction == Direction::InverseOfHalf) {
            for (int64_t index = length / 2 + 1; index < length; ++index) {
                signal[index] = std::conj(signal[length - index]);
            }
        }
        if (direction != Direction::Forward) {
            // The inverse is the forward transform of the terms in the opposite order.
            std::reverse(signal.begin() + 1, signal.end());
            for (Complex& term : signal) {
                term /= static_cast<double>(length);
            }
        }
        signal = transform(std::move(signal));
        std::copy_n(signal.begin(), kept, &result.writable<Complex>()[row * kept]);
    }
    return result;
}

Routine transformOf(const TensorSpec& result, int64_t length, Direction direction) {
    // The work needs several signals of this size at once.
    TensorSpec{DType::Complex128, {8, length}}.checkLimits();
    return giving("Fft", result, [=](const Tensors& inputs) {
        return transformRows(inputs[0], length, result.shape[-1], direction);
    });
}

} // namespace

Routine fourier(const TensorSpec& x, bool inverse) {
    require(isComplex(x.dtype), "it needs complex numbers, not {}", x.dtype);
    return transformOf(x, x.shape[-1], inverse ? Direction::Inverse : Direction::Forward);
}

Routine realFourier(const TensorSpec& x, int64_t length) {
    const int64_t kept = length == 0 ? 0 : length / 2 + 1;
    return transformOf({complexType(x.dtype), x.shape.with(-1, kept)}, length, Direction::Forward);
}

Routine inverseRealFourier(const TensorSpec& x, int64_t length) {
    return transformOf({partType(x.dtype), x.shape.with(-1, length)}, length,
                       Direction::InverseOfHalf);
}

} // namespace kernelscope::routines
