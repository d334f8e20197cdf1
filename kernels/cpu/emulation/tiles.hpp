#pragma once

#include "kernels/cpu/emulation/layout.hpp"
#include "kernels/shared/emulation/operands.hpp"

/// One thread's pieces of the work on a tile, in the CPU's widest vectors.
namespace splitpoint::kernels::cpu::emulation {

using kernels::emulation::Basis;
using kernels::emulation::Tile;

/// Without int8 units: the bytes are widened to 16 bits.
void multiply_in_vectors(const BlockProduct& product);

/// Writes the residues of the sums, or adds them to those that are there.
void reduce_sums(const std::int32_t* sums, std::int64_t count, int modulus, bool adds, std::int8_t* residues);

/// Some rows and groups of columns of a tile, as a byte for each plane.
struct ResidueBlock {
    std::int64_t first_row;
    std::int64_t rows;
    std::int64_t first_column; ///< Negative where the tile starts within a group.
    std::int64_t columns;
    const std::int8_t* residues; ///< Row-major, without gaps.
    std::int64_t plane_bytes;
};

/// Stores those of its elements that lie in the tile.
void rebuild_block(const Tile& tile, const Basis& basis, const ResidueBlock& block);

} // namespace splitpoint::kernels::cpu::emulation
