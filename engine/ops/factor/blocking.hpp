#pragma once

#include "engine/ops/common/budget.hpp"

/// Factorizations, solves and symmetric products of column-major matrices, in block columns.
namespace splitpoint::ops::factor {

using schedule::Range;

enum class Factorization { cholesky, lu, qr };

/// The host's stores, and an accelerator's.
inline constexpr int matrix_store = 0;
inline constexpr int record_store = 1;
/// Right-hand sides, or another second matrix.
inline constexpr int second_store = 2;

/// A matrix cut into tiles. Columns of tiles are just "columns" here.
struct Blocking {
    std::int64_t order = 0;            ///< The rows of the matrix,
    std::int64_t block = 0;            ///< and of a tile.
    std::int64_t breadth = order;      ///< The columns of the matrix,
    std::int64_t column_block = block; ///< and of a tile.
    /// In a column. The last one has all the rows that are left, so that a tall matrix needs few.
    std::int64_t most_tiles = std::numeric_limits<int>::max();

    /// Of square tiles, but for one below the diagonal's end.
    static Blocking along_diagonal(std::int64_t rows, std::int64_t columns, std::int64_t block) {
        return {rows, block, columns, block, schedule::ceil_div(columns, block) + 1};
    }

    int count() const { return static_cast<int>(schedule::ceil_div(breadth, column_block)); }
    int tiles() const { return static_cast<int>(std::min(schedule::ceil_div(order, block), most_tiles)); }

    /// The columns that the diagonal passes through.
    int panels() const { return std::min(count(), tiles()); }

    /// The rows of the matrix in these tiles.
    std::int64_t length(Range range) const {
        return range.empty() ? 0 : (range.end == tiles() ? order : range.end * block) - range.begin * block;
    }
    Range from(std::int64_t tile) const { return {tile, tiles()}; }

    /// The columns of the matrix in a column of tiles.
    std::int64_t width(std::int64_t column) const {
        return std::min(column_block, breadth - column * column_block);
    }

    /// The diagonal's elements in a panel.
    std::int64_t depth(std::int64_t panel) const { return std::min(width(panel), order - panel * block); }

    /// Integers from one panel's record of pivots and status to the next.
    std::int64_t record_stride() const { return schedule::round_up(width(0) + 1, 4); }
};

/// A matrix in the host's store, and in the slots of an accelerator's store of the same number. A slot holds
/// one column.
struct Layout {
    int store = matrix_store;
    Blocking blocking;
    std::int64_t element_bytes = 0;
    std::int64_t host_stride = 0;
    /// The blocking is that of the transpose, so that its columns are block rows of what is stored.
    bool by_rows = false;
    /// For a part of the stored matrix: its first element, and whether only one device touches it.
    std::int64_t host_offset = 0;
    bool is_private = false;

    /// An accelerator's kernels want each stored column aligned.
    static constexpr std::int64_t alignment = 32;

    std::int64_t device_stride(std::int64_t slot_count) const {
        return schedule::round_up(by_rows ? slot_count * blocking.width(0) : blocking.order, alignment);
    }
    std::int64_t bytes_of(std::int64_t slot_count) const {
        return device_stride(slot_count) * (by_rows ? blocking.order : slot_count * blocking.width(0)) *
               element_bytes;
    }

    /// How many slots fit, up to one for each column.
    int slots_in(std::int64_t bytes) const {
        int fitting = 0;
        while (fitting < blocking.count() && bytes_of(fitting + 1) <= bytes) {
            ++fitting;
        }
        return fitting;
    }
};

} // namespace splitpoint::ops::factor
