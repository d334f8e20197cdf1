#pragma once

#include "engine/ops/factor/calls.hpp"
#include "engine/ops/factor/residence.hpp"

#include <set>

namespace splitpoint::ops::factor {

/// Applies all of a panel's reflectors at once, as C -= V op(S)⁻¹ V' C. Each device works out S for itself,
/// and keeps it with the top of V in squares of working memory: two for each panel, and then one for each
/// slot.
class Reflections {
public:
    explicit Reflections(Residence& residence) : residence_(residence) {}

    /// Brings the panel to the device, and works out S unless that has been done there.
    void prepare(const Calls& calls, int panel);

    /// To columns in adjacent slots: the reflectors' product for Op::none, and its inverse for Op::conjugate.
    void apply(const Calls& calls, int panel, Columns run, Op op) const;

private:
    const Blocking& blocking() const { return residence_.blocking(); }
    Range from(std::int64_t tile) const { return blocking().from(tile); }

    Access squares(const Calls& calls, std::int64_t first, std::int64_t count) const;
    Access top_of_v(const Calls& calls, std::int64_t panel) const { return squares(calls, 2 * panel, 2); }
    Access triangle_of(const Calls& calls, int panel) const;

    /// C = V' B + beta C, with B given as the rows beside the top of V and those below.
    void project(const Calls& calls, int panel, std::int64_t width, const Access& top, const Access& below,
                 Scalar beta, const Access& c) const;

    Residence& residence_;
    std::set<std::pair<int, int>> prepared_; ///< Devices and panels.
};

/// What reflections need beside the matrix on a device with so many slots: in the second store of an
/// accelerator, and in the CPU's scratch store.
std::int64_t qr_working_bytes(const Blocking& blocking, kernels::Precision precision, int slot_count);

} // namespace splitpoint::ops::factor
