#pragma once

#include "engine/library/call.hpp"
#include "engine/runtime/execute/thread_pool.hpp"

#include <complex>
#include <span>

namespace splitpoint::offload {

/// The elements of a matrix that are meant. `upper` and `lower` include the diagonal.
enum class Elements { all, upper, lower, above, below };

struct Area {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    Elements elements = Elements::all;

    static Area triangle(std::int64_t order, bool upper) {
        return {order, order, upper ? Elements::upper : Elements::lower};
    }
    /// What that triangle leaves of its square.
    static Area beside_triangle(std::int64_t order, bool upper) {
        return {order, order, upper ? Elements::below : Elements::above};
    }

    Area transposed() const;
};

/// Passes over matrices in the host's memory, in either layout. Large ones take all of the pool's threads.
class Copier {
public:
    Copier(execute::ThreadPool& threads, Precision precision) : threads_(threads), precision_(precision) {}

    void copy(Matrix from, Matrix to, Area area, bool conjugates = false) const;

    /// to = from + beta to. With a beta of 0, `to` is not read.
    void add(Matrix from, kernels::Scalar beta, Matrix to, Area area) const;

    void clear(Matrix matrix, Area area) const;
    void make_identity(Matrix matrix, Area area) const;

    /// The greatest magnitude of a real or an imaginary part. It is not finite if any of those is not.
    double largest(Matrix matrix, Area area) const;

    /// Swaps each row with its pivot's, which counts from 1: the first row first, or else the last.
    void swap_rows(Matrix matrix, std::int64_t columns, std::span<const std::int64_t> pivots,
                   bool backwards) const;

    std::vector<std::complex<double>> diagonal(Matrix matrix, std::int64_t length) const;
    void make_diagonal_real(Matrix matrix, std::int64_t length) const;
    void make_diagonal_ones(Matrix matrix, std::int64_t length) const;

    /// The part that begins at this element.
    Matrix from(Matrix matrix, std::int64_t row, std::int64_t column) const;

private:
    using Range = schedule::Range;

    /// In any order, and several at once.
    void for_each_block(Area area, const std::function<void(Range rows, Range columns)>& visit) const;

    /// Calls `combine(old, element)` for each element.
    template <class T>
    void transfer(Matrix from, Matrix to, Area area, auto combine) const;

    execute::ThreadPool& threads_;
    Precision precision_;
};

} // namespace splitpoint::offload
