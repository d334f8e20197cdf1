#pragma once

#include "kernels/api/emulation.hpp"
#include "kernels/api/moduli.hpp"
#include "kernels/shared/emulation/operands.hpp"

#include <optional>
#include <vector>

namespace splitpoint::kernels::emulation {

/// What a device contributes to emulation. The steps may run later, but do so in the order of the calls.
class Steps {
public:
    virtual ~Steps() = default;

    /// Fills in `panel.survey`.
    virtual void survey(int room, const Panel& panel) = 0;

    /// Waits for the room's survey, and returns it in host memory.
    virtual const Line* await_survey(int room, const Panel& panel) = 0;

    virtual void convert(const Panel& panel, const Basis& basis) = 0;
    virtual void outline(const Panel& panel) = 0;
    virtual void multiply(const Products& products) = 0;

    /// From the product of the outlines, and leaving out lines of zeros. It waits.
    virtual double least_cosine(const Tile& tile) = 0;

    virtual void rebuild(const Tile& tile, const Basis& basis) = 0;
};

/// Chooses each tile's moduli from its operands, and remembers what the rooms hold.
class Emulator {
public:
    /// As ProcessorEmulation::run, with addresses in the memory of the device that takes the steps.
    int run(Steps& steps, const EmulatedCall& call, const HostMatrix& c, std::byte* scratch);

private:
    /// Of all of a panel's lines but those of zeros.
    struct Summary {
        bool can_be_scaled = true;
        double widest_angle = 0; ///< Between a line's magnitudes and a constant line.
        std::vector<Coarseness> by_count;
    };

    struct Room {
        Panel panel{};
        std::optional<Summary> summary;
        int moduli = 0; ///< Of its planes.
        bool has_outline = false;
    };

    static Summary summarise(std::span<const Line> lines, const EmulatedCall& call);

    /// 0 if none will do.
    static int moduli_for(const EmulatedCall& call, const Summary& a, const Summary& b, double cosine);

    int multiply(Steps& steps, const EmulatedCall& call, const HostMatrix& c, std::byte* scratch);

    /// With no moduli, it multiplies the outlines.
    Tile tile_of(const EmulatedCall& call, const HostMatrix& c, std::byte* scratch, int moduli) const;

    std::vector<Room> rooms_;
};

} // namespace splitpoint::kernels::emulation
