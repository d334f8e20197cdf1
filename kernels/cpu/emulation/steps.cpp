#include "kernels/cpu/emulation/steps.hpp"

#include "kernels/cpu/emulation/panels.hpp"
#include "kernels/cpu/emulation/tiles.hpp"

#include <utility>

namespace splitpoint::kernels::cpu::emulation {
namespace {

using kernels::emulation::Products;

constexpr std::size_t cache_line_bytes = 64;
constexpr std::int64_t rebuilt_rows = 32;

/// The whole groups of B's columns that a tile touches, in blocks. A block's residues are row-major bytes.
/// They fit where the products would lie, which have four bytes each.
class ColumnBlocks {
public:
    ColumnBlocks(const Products& products, const Blocking& blocking)
        : products_(products), block_columns_(blocking.columns), skipped_(products.b_first % group_lines) {
        // The tile's padding may reach into a group that the room lacks.
        const std::int64_t end = std::min(parts_in(products.b_first + products.columns, group_lines),
                                          products.b_plane_bytes / products.depth / group_lines);
        columns_ = (end - products.b_first / group_lines) * group_lines;
    }

    std::int64_t count() const { return parts_in(columns_, block_columns_); }
    std::int64_t columns_of(std::int64_t block) const {
        return std::min(block_columns_, columns_ - block * block_columns_);
    }

    /// In the tile, so that of the first block may be negative.
    std::int64_t first_column_of(std::int64_t block) const { return block * block_columns_ - skipped_; }

    std::int64_t plane_bytes() const { return products_.rows * columns_; }

    std::int8_t* residues_at(std::int64_t plane, std::int64_t block, std::int64_t row) const {
        return reinterpret_cast<std::int8_t*>(products_.c) + plane * plane_bytes() +
               block * block_columns_ * products_.rows + row * columns_of(block);
    }

private:
    const Products& products_;
    std::int64_t block_columns_;
    std::int64_t skipped_;
    std::int64_t columns_;
};

/// To the product of the outlines, which is row-major as on every device.
void add_sums(const BlockProduct& block, const Products& products, std::int64_t first_row,
              std::int64_t first_column, bool adds) {
    const std::int64_t end = std::min(first_column + block.columns, products.columns);
    for (std::int64_t row = 0; row < block.rows; ++row) {
        std::int32_t* const to = products.c + (first_row + row) * products.columns;
        for (std::int64_t column = std::max<std::int64_t>(first_column, 0); column < end; ++column) {
            to[column] = (adds ? to[column] : 0) + block.sums[row * block.columns + column - first_column];
        }
    }
}

} // namespace

struct ThreadedSteps::Task {
    std::int64_t plane;
    std::int64_t block;
    std::int64_t first_row;
    std::int64_t end_row;
};

void ThreadedSteps::set_threads(int threads) {
    while (std::ssize(benches_) < threads) {
        Bench& bench = benches_.emplace_back();
        bench.sums.resize(blocking_.call_rows * blocking_.columns + cache_line_bytes);
    }
    team_.muster(threads);
}

void ThreadedSteps::share_out(std::int64_t count, const std::function<void(Bench&, std::int64_t)>& work) {
    std::atomic<std::int64_t> next = 0;
    team_.run(std::min<std::int64_t>(count, team_.size()), [&](std::int64_t own) {
        try {
            for (std::int64_t index = next++; index < count; index = next++) {
                work(benches_[own], index);
            }
        } catch (...) {
            benches_[own].failure = std::current_exception();
            next = count;
        }
    });
    std::exception_ptr failure;
    for (Bench& bench : benches_) {
        failure = bench.failure ? std::exchange(bench.failure, nullptr) : failure;
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void ThreadedSteps::survey(int /*room*/, const Panel& panel) {
    team_.run(parts_in(panel.lines, surveyed_lines),
              [&](std::int64_t part) { survey_lines(panel, part * surveyed_lines); });
}

void ThreadedSteps::write_planes(const Panel& panel, const Basis* basis) {
    const Slices slices(panel.pitch, panel.plane_bytes, blocking_.depth);
    team_.run(strips_of(panel), [&](std::int64_t strip) { convert_strip(panel, slices, basis, strip); });
}

void ThreadedSteps::multiply(const Products& products) {
    constexpr int tasks_per_thread = 6;
    const std::int64_t blocks = ColumnBlocks(products, blocking_).count();
    std::int64_t rows = blocking_.task_rows;
    while (rows > blocking_.call_rows && products.count * blocks * parts_in(products.rows, rows) <
                                             std::int64_t{tasks_per_thread} * team_.size()) {
        rows /= 2;
    }
    // Plane by plane, so that the threads share their operands in the last cache.
    const std::int64_t down = parts_in(products.rows, rows);
    share_out(products.count * down * blocks, [&](Bench& bench, std::int64_t index) {
        const std::int64_t first_row = index / blocks % down * rows;
        multiply_task(
            bench, products,
            {index / blocks / down, index % blocks, first_row, std::min(first_row + rows, products.rows)});
    });
}

void ThreadedSteps::multiply_task(Bench& bench, const Products& products, const Task& task) const {
    if (by_onednn_ && !bench.library) {
        bench.library.emplace();
    }
    void* sums = bench.sums.data();
    std::size_t space = bench.sums.size() * sizeof(std::int32_t);
    std::align(cache_line_bytes, 1, sums, space);

    const ColumnBlocks blocks(products, blocking_);
    const Slices of_a(products.depth, products.a_plane_bytes, blocking_.depth);
    const Slices of_b(products.depth, products.b_plane_bytes, blocking_.depth);
    const auto* const a = reinterpret_cast<const std::uint8_t*>(products.a) -
                          products.a_first * products.depth + task.plane * products.a_plane_bytes;
    const std::int8_t* const b =
        products.b - products.b_first * products.depth + task.plane * products.b_plane_bytes;
    const std::int64_t first_column = blocks.first_column_of(task.block);
    for (std::int64_t begin = 0; begin < products.depth; begin += of_a.depth_from(begin)) {
        for (std::int64_t row = task.first_row; row < task.end_row; row += blocking_.call_rows) {
            const BlockProduct block{.rows = std::min(blocking_.call_rows, task.end_row - row),
                                     .columns = blocks.columns_of(task.block),
                                     .depth = of_a.depth_from(begin),
                                     .a = a + of_a.offset_of(true, products.a_first + row, begin),
                                     .b = b + of_b.offset_of(false, products.b_first + first_column, begin),
                                     .sums = static_cast<std::int32_t*>(sums)};
            bench.library ? bench.library->multiply(block) : multiply_in_vectors(block);
            if (const Basis* const basis = products.basis) {
                reduce_sums(block.sums, block.rows * block.columns,
                            static_cast<int>(basis->moduli[task.plane * basis->count / products.count].value),
                            begin > 0, blocks.residues_at(task.plane, task.block, row));
            } else {
                add_sums(block, products, row, first_column, begin > 0);
            }
        }
    }
}

double ThreadedSteps::least_cosine(const Tile& tile) {
    std::vector<float> of_rows(tile.rows);
    team_.run(tile.rows, [&](std::int64_t row) {
        float least = 1;
        for (std::int64_t column = 0; column < tile.columns; ++column) {
            least = std::min(least, tile.cosine_at(row, column));
        }
        of_rows[row] = least;
    });
    return std::ranges::min(of_rows);
}

void ThreadedSteps::rebuild(const Tile& tile, const Basis& basis) {
    const ColumnBlocks blocks(tile.products, blocking_);
    share_out(parts_in(tile.rows, rebuilt_rows) * blocks.count(), [&](Bench& /*bench*/, std::int64_t index) {
        const std::int64_t block = index % blocks.count();
        const std::int64_t row = index / blocks.count() * rebuilt_rows;
        rebuild_block(tile, basis,
                      {row, std::min(rebuilt_rows, tile.rows - row), blocks.first_column_of(block),
                       blocks.columns_of(block), blocks.residues_at(0, block, row), blocks.plane_bytes()});
    });
}

} // namespace splitpoint::kernels::cpu::emulation
