#pragma once

#include "tests/engine/ops/emulation/specimen.hpp"

#include <QString>

/// What emulation promises on any device. Each checks the first device of a machine, on `rounds` seeded
/// products.
namespace splitpoint::testing {

/// The error that counts as native accuracy wherever native arithmetic itself does no worse.
inline constexpr double few_roundoffs = 8 * roundoff;

/// The names of the kinds of operands that `check_accuracy` knows.
std::vector<QString> operand_kinds();

/// By default, and with accuracies that are asked for.
void check_accuracy(execute::Machine& machine, const QString& name, int rounds);

void check_integers_are_exact(execute::Machine& machine, int rounds);
void check_only_tiles_with_nan_or_infinity_are_native(execute::Machine& machine, int rounds);

/// The longest line with the largest residues, and products that must be cut along K.
void check_long_lines(execute::Machine& machine);

/// Wider and higher than the blocks in which a device goes through a tile.
void check_large_tiles(execute::Machine& machine);

/// In core, resident, after a native slab and out of core, in pieces that ignore the grid of tiles.
void check_tilings(execute::Machine& machine, int rounds);

/// Static and dynamic splits among all of a machine's devices, as a run prepares them.
void check_splits(execute::Machine& machine, MemoryMode memory, std::int64_t cap_bytes, std::uint64_t seed);

} // namespace splitpoint::testing
