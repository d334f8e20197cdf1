#include "engine/library/operations/copier.hpp"

#include "kernels/api/numbers.hpp"

#include <atomic>
#include <bit>

namespace splitpoint::offload {
namespace {

using schedule::Range;

/// Fewer are moved sooner than threads are woken.
constexpr std::int64_t least_shared_elements = 1 << 17;
/// About a huge page, so that threads seldom wait for the same fresh one.
constexpr std::int64_t block_elements = 1 << 18;
/// A transposition goes through a buffer with this side, as lines that lie a power of two apart would
/// otherwise evict each other from the cache.
constexpr std::int64_t turned_side = 32;

/// Those of `rows` that belong to the area in this column.
Range rows_in(Elements elements, Range rows, std::int64_t column) {
    if (elements == Elements::upper || elements == Elements::above) {
        rows.end = std::min(rows.end, column + (elements == Elements::upper ? 1 : 0));
    } else if (elements != Elements::all) {
        rows.begin = std::max(rows.begin, column + (elements == Elements::below ? 1 : 0));
    }
    return {rows.begin, std::max(rows.begin, rows.end)};
}

/// A column, or a row of a row-major matrix.
template <class T>
T* line_of(Matrix matrix, std::int64_t line) {
    return reinterpret_cast<T*>(matrix.data) + line * matrix.stride;
}

template <class T>
T& diagonal_element(Matrix matrix, std::int64_t place) {
    return line_of<T>(matrix, place)[place];
}

/// One square of at most turned_side, from a row-major matrix to a column-major one.
template <class T>
void turn(Matrix from, Matrix to, Elements elements, Range rows, Range columns, auto combine) {
    std::array<std::array<T, turned_side>, turned_side> buffer; // NOLINT(*-member-init): written before read
    const Elements mirrored = Area{.elements = elements}.transposed().elements;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        const Range wanted = rows_in(mirrored, columns, row);
        const T* const line = line_of<T>(from, row);
        for (std::int64_t column = wanted.begin; column < wanted.end; ++column) {
            buffer[column - columns.begin][row - rows.begin] = line[column];
        }
    }
    for (std::int64_t column = columns.begin; column < columns.end; ++column) {
        const Range wanted = rows_in(elements, rows, column);
        T* const line = line_of<T>(to, column);
        for (std::int64_t row = wanted.begin; row < wanted.end; ++row) {
            combine(line[row], buffer[column - columns.begin][row - rows.begin]);
        }
    }
}

} // namespace

Area Area::transposed() const {
    using enum Elements;
    constexpr std::array mirrors{all, lower, upper, below, above};
    return {columns, rows, mirrors.at(static_cast<std::size_t>(elements))};
}

void Copier::for_each_block(Area area, const std::function<void(Range, Range)>& visit) const {
    if (area.rows * area.columns < least_shared_elements) {
        visit({0, area.rows}, {0, area.columns});
        return;
    }
    const std::int64_t height = std::min(area.rows, block_elements / turned_side);
    const std::int64_t size = std::min(block_elements, area.rows * area.columns / 32);
    const std::int64_t width = schedule::round_up(std::max<std::int64_t>(size / height, 1), turned_side);
    const std::int64_t down = schedule::ceil_div(area.rows, height);
    const std::int64_t count = down * schedule::ceil_div(area.columns, width);
    std::atomic<std::int64_t> next = 0;
    threads_.run([&](std::size_t /*thread*/) {
        for (std::int64_t block = next++; block < count; block = next++) {
            const std::int64_t row = block % down * height;
            const std::int64_t column = block / down * width;
            visit({row, std::min(row + height, area.rows)}, {column, std::min(column + width, area.columns)});
        }
    });
}

template <class T>
void Copier::transfer(Matrix from, Matrix to, Area area, auto combine) const {
    area = to.row_major ? area.transposed() : area;
    for_each_block(area, [&](Range rows, Range columns) {
        if (from.row_major == to.row_major) {
            for (std::int64_t column = columns.begin; column < columns.end; ++column) {
                const Range wanted = rows_in(area.elements, rows, column);
                const T* const source = line_of<T>(from, column);
                T* const line = line_of<T>(to, column);
                for (std::int64_t row = wanted.begin; row < wanted.end; ++row) {
                    combine(line[row], source[row]);
                }
            }
            return;
        }
        for (std::int64_t row = rows.begin; row < rows.end; row += turned_side) {
            for (std::int64_t column = columns.begin; column < columns.end; column += turned_side) {
                turn<T>(from, to, area.elements, {row, std::min(row + turned_side, rows.end)},
                        {column, std::min(column + turned_side, columns.end)}, combine);
            }
        }
    });
}

void Copier::copy(Matrix from, Matrix to, Area area, bool conjugates) const {
    kernels::with_number_type(precision_, [&]<class T>(T) {
        if constexpr (!kernels::is_real_number<T>) {
            if (conjugates) {
                transfer<T>(from, to, area, [](T& old, T element) { old = std::conj(element); });
                return;
            }
        }
        transfer<T>(from, to, area, [](T& old, T element) { old = element; });
    });
}

void Copier::add(Matrix from, kernels::Scalar beta, Matrix to, Area area) const {
    if (beta == 0) {
        copy(from, to, area);
        return;
    }
    kernels::with_number_type(precision_, [&]<class T>(T) {
        const auto add_times = [&](auto factor) {
            transfer<T>(from, to, area, [factor](T& old, T element) { old = element + factor * old; });
        };
        if constexpr (!kernels::is_real_number<T>) {
            // An imaginary 0 would turn an infinity in one part into NaN in the other.
            if (beta.imaginary != 0) {
                add_times(beta.as<T>());
                return;
            }
        }
        add_times(beta.as<kernels::RealOf<T>>());
    });
}

void Copier::clear(Matrix matrix, Area area) const {
    area = matrix.row_major ? area.transposed() : area;
    const std::int64_t element = element_bytes(precision_);
    for_each_block(area, [&](Range rows, Range columns) {
        for (std::int64_t column = columns.begin; column < columns.end; ++column) {
            const Range wanted = rows_in(area.elements, rows, column);
            std::fill_n(matrix.data + (column * matrix.stride + wanted.begin) * element,
                        wanted.size() * element, std::byte{});
        }
    });
}

void Copier::make_identity(Matrix matrix, Area area) const {
    clear(matrix, area);
    make_diagonal_ones(matrix, std::min(area.rows, area.columns));
}

double Copier::largest(Matrix matrix, Area area) const {
    area = matrix.row_major ? area.transposed() : area;
    return kernels::with_number_type(precision_, [&]<class T>(T) {
        // As integers, magnitudes keep their order, and NaN is above them all.
        using Real = kernels::RealOf<T>;
        using Bits = std::conditional_t<sizeof(Real) == sizeof(std::uint64_t), std::uint64_t, std::uint32_t>;
        constexpr std::int64_t parts = kernels::is_real_number<T> ? 1 : 2;
        std::mutex mutex;
        Bits greatest = 0;
        for_each_block(area, [&](Range rows, Range columns) {
            Bits own = 0;
            for (std::int64_t column = columns.begin; column < columns.end; ++column) {
                const Range wanted = rows_in(area.elements, rows, column);
                const auto* const line = reinterpret_cast<const Real*>(line_of<T>(matrix, column));
                for (std::int64_t part = wanted.begin * parts; part < wanted.end * parts; ++part) {
                    own = std::max(own, std::bit_cast<Bits>(std::abs(line[part])));
                }
            }
            const std::scoped_lock lock(mutex);
            greatest = std::max(greatest, own);
        });
        return static_cast<double>(std::bit_cast<Real>(greatest));
    });
}

void Copier::swap_rows(Matrix matrix, std::int64_t columns, std::span<const std::int64_t> pivots,
                       bool backwards) const {
    const std::int64_t count = std::ssize(pivots);
    const auto swap_in = [&](Range own) {
        kernels::with_number_type(precision_, [&]<class T>(T) {
            // Whole pieces of rows where those lie together, and otherwise a column at a time.
            const std::int64_t together = matrix.row_major ? own.size() : 1;
            for (std::int64_t column = own.begin; column < own.end; column += together) {
                const auto at = [&](std::int64_t row) {
                    return reinterpret_cast<T*>(from(matrix, row, column).data);
                };
                for (std::int64_t step = 0; step < count; ++step) {
                    if (const std::int64_t row = backwards ? count - 1 - step : step;
                        pivots[row] != row + 1) {
                        std::swap_ranges(at(row), at(row) + together, at(pivots[row] - 1));
                    }
                }
            }
        });
    };
    if (count * columns < least_shared_elements) {
        swap_in({0, columns});
    } else {
        threads_.share_out(columns, swap_in);
    }
}

std::vector<std::complex<double>> Copier::diagonal(Matrix matrix, std::int64_t length) const {
    std::vector<std::complex<double>> elements(length);
    kernels::with_number_type(precision_, [&]<class T>(T) {
        for (std::int64_t place = 0; place < length; ++place) {
            elements[place] = diagonal_element<T>(matrix, place);
        }
    });
    return elements;
}

void Copier::make_diagonal_real(Matrix matrix, std::int64_t length) const {
    kernels::with_number_type(precision_, [&]<class T>(T) {
        for (std::int64_t place = 0; place < length && !kernels::is_real_number<T>; ++place) {
            diagonal_element<T>(matrix, place) = std::real(diagonal_element<T>(matrix, place));
        }
    });
}

void Copier::make_diagonal_ones(Matrix matrix, std::int64_t length) const {
    kernels::with_number_type(precision_, [&]<class T>(T) {
        for (std::int64_t place = 0; place < length; ++place) {
            diagonal_element<T>(matrix, place) = 1;
        }
    });
}

Matrix Copier::from(Matrix matrix, std::int64_t row, std::int64_t column) const {
    matrix.data += (matrix.row_major ? row * matrix.stride + column : column * matrix.stride + row) *
                   element_bytes(precision_);
    return matrix;
}

} // namespace splitpoint::offload
