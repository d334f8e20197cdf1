#include "kernels/cpu/streaming/simd.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

// Accumulators are arrays of vectors, which scalable targets lack. Other targets would only add compile time.
#define HWY_DISABLED_TARGETS                                                                                 \
    (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/streaming/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace splitpoint::kernels::cpu::streaming::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Index = std::int64_t;

template <class T>
constexpr Index lanes = hn::MaxLanes(hn::ScalableTag<T>());

template <class T>
struct Arrays {
    explicit Arrays(const StreamOperands& operands)
        : a(reinterpret_cast<const T*>(operands.a)), b(reinterpret_cast<const T*>(operands.b)),
          c(reinterpret_cast<T*>(operands.c)) {}

    const T* a;
    const T* b;
    T* c;
};

/// Writes a + b, or a alone.
template <bool adds, class T>
void emit(const T* a, const T* b, T* c, Index count, bool past_caches) {
    const hn::ScalableTag<T> tag;
    const auto one = [&](Index at) { c[at] = adds ? static_cast<T>(a[at] + b[at]) : a[at]; };
    Index at = 0;
    for (; at < count && reinterpret_cast<std::uintptr_t>(c + at) % (lanes<T> * sizeof(T)) != 0; ++at) {
        one(at);
    }
    for (; at + lanes<T> <= count; at += lanes<T>) {
        auto value = hn::LoadU(tag, a + at);
        if constexpr (adds) {
            value = hn::Add(value, hn::LoadU(tag, b + at));
        }
        if (past_caches) {
            hn::Stream(value, tag, c + at);
        } else {
            hn::Store(value, tag, c + at);
        }
    }
    for (; at < count; ++at) {
        one(at);
    }
}

template <class T>
void add(const StreamCall& call, const Arrays<T>& arrays, bool past_caches) {
    emit<true>(arrays.a, arrays.b, arrays.c, call.count, past_caches);
}

/// `width` SIMD registers of the results of `group` vectors, whose sums hide each other's latency. A register
/// may reach beyond its result, into what is written later.
template <int width, int group, class T>
HWY_INLINE void apply_tile(const T* columns, Index order, const T* x, T* y) {
    const hn::ScalableTag<T> tag;
    hn::Vec<decltype(tag)> sums[group * width];
    for (auto& sum : sums) {
        sum = hn::Zero(tag);
    }
    for (Index column = 0; column < order; ++column) {
        for (Index vector = 0; vector < group; ++vector) {
            const auto factor = hn::Set(tag, x[vector * order + column]);
            for (Index part = 0; part < width; ++part) {
                auto& sum = sums[vector * width + part];
                sum = hn::MulAdd(hn::Load(tag, columns + column * largest_small_order + part * lanes<T>),
                                 factor, sum);
            }
        }
    }
    for (Index vector = 0; vector < group; ++vector) {
        for (Index part = 0; part < width; ++part) {
            hn::StoreU(sums[vector * width + part], tag, y + vector * order + part * lanes<T>);
        }
    }
}

template <int width, class T>
void apply_rows(const T* columns, Index order, const T* x, T* y, Index count) {
    constexpr Index group = 4;
    Index vector = 0;
    for (; vector + group <= count; vector += group) {
        apply_tile<width, group>(columns, order, x + vector * order, y + vector * order);
    }
    for (; vector < count; ++vector) {
        apply_tile<width, 1>(columns, order, x + vector * order, y + vector * order);
    }
}

template <class T>
void matvec(const StreamCall& call, Arrays<T> arrays, bool past_caches) {
    const Index order = call.order;
    // Short runs let the loads of one overlap the stores of the one before.
    constexpr Index run = 16;
    alignas(64) T columns[largest_small_order * largest_small_order] = {};
    alignas(64) T results[(run + 1) * largest_small_order];
    for (Index left = call.count, skipped = call.skipped; left > 0; arrays.a += order * order, skipped = 0) {
        for (Index row = 0; row < order; ++row) {
            for (Index column = 0; column < order; ++column) {
                columns[column * largest_small_order + row] = arrays.a[row * order + column];
            }
        }
        for (Index own = std::min(left, call.vectors - skipped); own > 0;) {
            const Index count = std::min(own, run - (call.count - left) % run); // Ends on a cache line.
            // The last rows go first, as their registers spill into the next vector.
            for (Index end = (order + lanes<T> - 1) / lanes<T>; end > 0; end -= 3) {
                const Index first = std::max<Index>(end - 3, 0) * lanes<T>;
                const auto apply = end >= 3   ? apply_rows<3, T>
                                   : end == 2 ? apply_rows<2, T>
                                              : apply_rows<1, T>;
                apply(columns + first, order, arrays.b, results + first, count);
            }
            emit<false>(results, results, arrays.c, count * order, past_caches);
            arrays.b += count * order;
            arrays.c += count * order;
            own -= count;
            left -= count;
        }
    }
}

/// y = A x in every lane, each with a matrix of its own. A is stored by columns of `padded` elements, a
/// multiple of `rows`, and an element is a whole SIMD vector.
template <int rows, class T>
void apply_lanes(const T* HWY_RESTRICT matrix, Index order, Index padded, const T* HWY_RESTRICT x,
                 T* HWY_RESTRICT y) {
    const hn::ScalableTag<T> tag;
    for (Index first = 0; first < padded; first += rows) {
        hn::Vec<decltype(tag)> sums[rows];
        const T* column = matrix + first * lanes<T>;
        for (Index row = 0; row < rows; ++row) {
            sums[row] = hn::Mul(hn::Load(tag, column + row * lanes<T>), hn::Load(tag, x));
        }
        for (Index index = 1; index < order; ++index) {
            column += padded * lanes<T>;
            const auto factor = hn::Load(tag, x + index * lanes<T>);
            for (Index row = 0; row < rows; ++row) {
                sums[row] = hn::MulAdd(hn::Load(tag, column + row * lanes<T>), factor, sums[row]);
            }
        }
        for (Index row = 0; row < rows; ++row) {
            hn::Store(sums[row], tag, y + (first + row) * lanes<T>);
        }
    }
}

/// One chain would wait for its own sums at every step, so each lane follows a different one.
template <class T>
class Chains {
public:
    explicit Chains(Index order)
        : order_(order), rows_((order + blocks() - 1) / blocks()), column_(rows_ * blocks() * lanes<T>),
          lines_(2 * (order + 1) * column_ * sizeof(T) / sizeof(Line) + 1),
          x_(reinterpret_cast<T*>(lines_.data())), y_(x_ + column_), power_(y_ + column_),
          square_(power_ + order * column_) {}

    /// Lanes beyond `count` repeat the last chain.
    void load(const T* matrices, const T* vectors, Index count) {
        for (Index lane = 0; lane < lanes<T>; ++lane) {
            for (Index row = 0; row < order_; ++row) {
                const Index source = std::min(lane, count - 1) * order_ + row;
                x_[row * lanes<T> + lane] = vectors[source];
                for (Index column = 0; column < order_; ++column) {
                    power_[column * column_ + row * lanes<T> + lane] = matrices[source * order_ + column];
                }
            }
        }
    }

    void step() {
        apply(x_, y_);
        std::swap(x_, y_);
    }

    void square() {
        for (Index column = 0; column < order_; ++column) {
            apply(power_ + column * column_, square_ + column * column_);
        }
        std::swap(power_, square_);
    }

    void store(T* vectors, Index count) const {
        for (Index lane = 0; lane < count; ++lane) {
            for (Index row = 0; row < order_; ++row) {
                vectors[lane * order_ + row] = x_[row * lanes<T> + lane];
            }
        }
    }

private:
    struct alignas(64) Line {
        T elements[64 / sizeof(T)];
    };

    static constexpr std::array kernels{apply_lanes<1, T>, apply_lanes<2, T>, apply_lanes<3, T>,
                                        apply_lanes<4, T>, apply_lanes<5, T>, apply_lanes<6, T>,
                                        apply_lanes<7, T>, apply_lanes<8, T>};

    Index blocks() const { return (order_ - 1) / std::ssize(kernels) + 1; }
    void apply(const T* x, T* y) const { kernels[rows_ - 1](power_, order_, column_ / lanes<T>, x, y); }

    Index order_;
    Index rows_;
    Index column_; ///< Numbers from one column to the next.
    std::vector<Line> lines_;
    T* x_;
    T* y_;
    T* power_;
    T* square_;
};

template <class T>
void chain(const StreamCall& call, const Arrays<T>& arrays) {
    Chains<T> chains(call.order);
    for (Index first = 0; first < call.count; first += lanes<T>) {
        const Index count = std::min(lanes<T>, call.count - first);
        chains.load(arrays.a + first * call.order * call.order, arrays.b + first * call.order, count);
        if (call.operation == Operation::stepping) {
            for (Index step = 0; step < call.steps; ++step) {
                chains.step();
            }
        } else {
            for (Index bits = call.steps; bits > 0; bits /= 2) {
                if (bits % 2 == 1) {
                    chains.step();
                }
                if (bits > 1) {
                    chains.square();
                }
            }
        }
        chains.store(arrays.c + first * call.order, count);
    }
}

template <class T>
void run_as(const StreamCall& call, const StreamOperands& operands, bool past_caches) {
    const Arrays<T> arrays(operands);
    if (call.operation == Operation::add) {
        add(call, arrays, past_caches);
    } else if (call.operation == Operation::matvec) {
        matvec(call, arrays, past_caches);
    } else {
        chain(call, arrays);
    }
}

void run_call(const StreamCall& call, const StreamOperands& operands, bool past_caches) {
    // Unsigned sums have the bits of signed ones that wrap around.
    if (call.precision == Precision::i8) {
        add(call, Arrays<std::uint8_t>(operands), past_caches);
    } else if (call.precision == Precision::i32) {
        add(call, Arrays<std::uint32_t>(operands), past_caches);
    } else if (call.precision == Precision::f32) {
        run_as<float>(call, operands, past_caches);
    } else {
        run_as<double>(call, operands, past_caches);
    }
    hwy::FlushStream();
}

Index lanes_of(Precision precision) {
    return precision == Precision::f64 ? lanes<double> : lanes<float>;
}

} // namespace splitpoint::kernels::cpu::streaming::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace splitpoint::kernels::cpu::streaming {

HWY_EXPORT(run_call);
HWY_EXPORT(lanes_of);

void run_simd(const StreamCall& call, const StreamOperands& operands, bool past_caches) {
    HWY_DYNAMIC_DISPATCH(run_call)(call, operands, past_caches);
}

std::int64_t simd_lanes(Precision precision) {
    return HWY_DYNAMIC_DISPATCH(lanes_of)(precision);
}

} // namespace splitpoint::kernels::cpu::streaming
#endif
