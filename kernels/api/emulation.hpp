#pragma once

#include "kernels/api/queue.hpp"

#include <string>

// Products in f64 and c128 on int8 matrix units. docs/emulation.md explains the method.
//
// A line is a row of op(A) or a column of op(B), a panel is a group of lines, and a tile is the product of
// two panels. A plane holds a panel's residues for one modulus, as one int8 matrix. A complex panel has two
// planes for each modulus.

namespace splitpoint::kernels {

/// The longest line. Sums of its residues' products then fit in 32 bits, even where a library first adds 128
/// to one operand.
inline constexpr std::int64_t most_emulated_depth = 1 << 16;

constexpr bool can_emulate(Precision precision) {
    return real_precision(precision) == Precision::f64;
}

/// How a device's working memory is divided: a room for each panel that it holds, and one tile's integer
/// products. Rooms are numbered from 0, those of A first.
struct Rooms {
    int for_a = 1;
    int for_b = 1;
    std::int64_t rows = 0;    ///< The most lines in a panel of A,
    std::int64_t columns = 0; ///< and in one of B.
    std::int64_t depth = 0;   ///< The most elements in a line.
    int planes = 0;           ///< The most of a panel.

    /// Bytes from one line of a plane to the next.
    std::int64_t pitch() const;
    std::int64_t plane_bytes(int room) const;

    /// A room holds its planes, one more for the panel's magnitudes, and then its survey.
    std::int64_t offset_of(int room) const;

    /// The integer products follow the last room.
    std::int64_t products_offset() const { return offset_of(for_a + for_b); }
    std::int64_t bytes() const;

    bool operator==(const Rooms&) const = default;
};

/// A tile's sides are rounded up to this, which matrix units need. What lies beyond its lines is ignored.
inline constexpr std::int64_t tile_multiple = 16;

constexpr std::int64_t padded_side(std::int64_t lines) {
    return (lines + tile_multiple - 1) / tile_multiple * tile_multiple;
}

/// A room of B holds a multiple of this many lines, as the CPU's matrix units take them in such groups.
inline constexpr std::int64_t group_lines = 64;

/// The panel of which a call uses all or some lines.
struct PanelUse {
    int room = 0;
    std::int64_t first = 0; ///< The call's first line in it.
};

enum class EmulationStep {
    survey_a, ///< Measures the lines of the panel of A in the operand `c`, and makes it that room's panel.
    survey_b,
    multiply, ///< One tile, of panels that have been surveyed. It converts them, unless an earlier tile did.
    vendor,   ///< The whole product by the vendor's own emulation, as a baseline. It uses no rooms.
};

struct EmulatedCall {
    EmulationStep step = EmulationStep::multiply;
    Gemm product; ///< A survey reads only what describes its own operand.
    /// No element may err by more than this fraction of |A||B|. 0 asks for the accuracy of native arithmetic.
    double accuracy = 0;
    Rooms rooms;
    PanelUse a;
    PanelUse b;

    bool surveys() const { return step == EmulationStep::survey_a || step == EmulationStep::survey_b; }
};

/// What does a CPU's int8 products, in a user's words.
struct IntegerUnits {
    std::string name;      ///< "AMX (oneDNN 2.6.3)"
    std::string shortfall; ///< Why faster ones that the CPU has are unused, and the remedy. Usually empty.
};

class ProcessorEmulation {
public:
    virtual ~ProcessorEmulation() = default;

    virtual IntegerUnits units() const = 0;

    /// For later calls, the caller included.
    virtual void set_threads(int threads) = 0;

    /// `scratch` has Rooms::bytes, and is the same for a panel's survey and its tiles. Returns a tile's
    /// number of moduli. That is 0 if no number would give the accuracy: C is then untouched, and the caller
    /// multiplies natively.
    virtual int run(const EmulatedCall& call, const HostOperands& operands, std::byte* scratch) = 0;
};

/// One thread uses it at a time. Every member throws DeviceError on failure.
class AcceleratorEmulation {
public:
    virtual ~AcceleratorEmulation() = default;

    /// Why this device cannot take the step, in a user's words. Empty if it can.
    virtual std::string obstacle(EmulationStep step) = 0;

    /// What the call needs in `operands.scratch`.
    virtual std::int64_t scratch_bytes(const EmulatedCall& call) { return call.rooms.bytes(); }

    /// As ProcessorEmulation::run, on a compute queue. All tiles go to one queue. A tile blocks the caller
    /// until its panels' surveys are done, so those are best given another queue.
    virtual int enqueue(Queue& queue, const EmulatedCall& call, const DeviceOperands& operands) = 0;
};

} // namespace splitpoint::kernels
