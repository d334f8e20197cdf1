#include "kernels/shared/emulation/emulator.hpp"

#include "kernels/shared/emulation/basis.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace splitpoint::kernels::emulation {
namespace {

Panel surveyed_by(const EmulatedCall& call, int room, const HostMatrix& matrix, std::byte* scratch) {
    const Gemm& product = call.product;
    const Rooms& rooms = call.rooms;
    const bool of_a = call.step == EmulationStep::survey_a;
    const bool lines_are_stored_rows = of_a ? !product.transpose_a : product.transpose_b;
    const std::int64_t plane_bytes = rooms.plane_bytes(room);
    auto* const planes = reinterpret_cast<std::int8_t*>(scratch + rooms.offset_of(room));
    return {.parts = element_parts(product.precision),
            .of_a = of_a,
            .conjugated = of_a ? product.conjugate_a : product.conjugate_b,
            .lines = of_a ? product.m : product.n,
            .depth = product.k,
            .elements = reinterpret_cast<const double*>(matrix.data),
            .line_stride = lines_are_stored_rows ? matrix.stride : 1,
            .depth_stride = lines_are_stored_rows ? 1 : matrix.stride,
            .survey = reinterpret_cast<Line*>(planes + (rooms.planes + 1) * plane_bytes),
            .planes = planes,
            .outline = planes + rooms.planes * plane_bytes,
            .pitch = Rooms{.depth = product.k}.pitch(),
            .plane_bytes = plane_bytes};
}

int most_moduli_in(const EmulatedCall& call) {
    return call.rooms.planes / element_parts(call.product.precision);
}

} // namespace

int Emulator::run(Steps& steps, const EmulatedCall& call, const HostMatrix& c, std::byte* scratch) {
    if (!call.surveys()) {
        return multiply(steps, call, c, scratch);
    }
    const int room = (call.step == EmulationStep::survey_a ? call.a : call.b).room;
    rooms_.resize(call.rooms.for_a + call.rooms.for_b);
    rooms_.at(room) = {surveyed_by(call, room, c, scratch)};
    steps.survey(room, rooms_[room].panel);
    return 0;
}

Emulator::Summary Emulator::summarise(std::span<const Line> lines, const EmulatedCall& call) {
    Summary summary{.can_be_scaled = std::ranges::all_of(lines, &Line::can_be_scaled)};
    summary.by_count.assign(most_moduli_in(call) + 1, {0, 0});
    const Basis* const bases = &basis_of(call.product.precision, fewest_moduli);
    double least_flatness = 1;
    for (const Line& line : lines) {
        if (line.is_zero() || !summary.can_be_scaled) {
            continue;
        }
        const double flatness =
            line.magnitudes * line.inverse_norm / std::sqrt(static_cast<double>(call.product.k));
        least_flatness = std::min(least_flatness, flatness);
        for (int count = fewest_moduli; count < std::ssize(summary.by_count); ++count) {
            const int shift = line.shift_for(bases[count - fewest_moduli].radius);
            Coarseness& worst = summary.by_count[count];
            worst = {std::max(worst.step,
                              line.lowest_bit + shift >= 0 ? 0 : power_of_two(-shift) * line.inverse_norm),
                     std::max(worst.flatness, flatness)};
        }
    }
    summary.widest_angle = std::acos(least_flatness);
    return summary;
}

int Emulator::moduli_for(const EmulatedCall& call, const Summary& a, const Summary& b, double cosine) {
    for (int count = fewest_moduli; count <= most_moduli_in(call); ++count) {
        if (cosine_needed(call.product.precision, call.product.k, call.accuracy, a.by_count[count],
                          b.by_count[count]) <= cosine) {
            return count;
        }
    }
    return 0;
}

int Emulator::multiply(Steps& steps, const EmulatedCall& call, const HostMatrix& c, std::byte* scratch) {
    const auto summary_of = [&](int index) -> const Summary& {
        Room& room = rooms_.at(index);
        if (!room.summary) {
            const Line* const lines = steps.await_survey(index, room.panel);
            room.summary = summarise({lines, lines + room.panel.lines}, call);
        }
        return *room.summary;
    };
    const Summary& a = summary_of(call.a.room);
    const Summary& b = summary_of(call.b.room);
    const int at_best = a.can_be_scaled && b.can_be_scaled ? moduli_for(call, a, b, 1) : 0;
    if (at_best == 0) {
        return 0;
    }
    const std::array both{&rooms_[call.a.room], &rooms_[call.b.room]};
    // A panel's moduli only rise, so that it is not converted to and fro.
    const int held = std::max(both[0]->moduli, both[1]->moduli);

    // Two lines are no further apart than each is from a constant line. That costs nothing to know. The
    // product of their outlines knows better, and costs as much as one modulus.
    int needed = moduli_for(call, a, b, std::max(0.0, std::cos(a.widest_angle + b.widest_angle)));
    if (needed == 0 || needed > std::max(held, at_best) + 1) {
        for (Room* room : both) {
            if (!std::exchange(room->has_outline, true)) {
                steps.outline(room->panel);
            }
        }
        const Tile outlines = tile_of(call, c, scratch, 0);
        steps.multiply(outlines.products);
        const int by_outlines = moduli_for(call, a, b, steps.least_cosine(outlines));
        needed = needed == 0 || (by_outlines > 0 && by_outlines < needed) ? by_outlines : needed;
    }
    if (needed == 0) {
        return 0;
    }

    const Basis& basis = basis_of(call.product.precision, std::max(needed, held));
    for (Room* room : both) {
        if (std::exchange(room->moduli, basis.count) != basis.count) {
            steps.convert(room->panel, basis);
        }
    }
    const Tile tile = tile_of(call, c, scratch, basis.count);
    steps.multiply(tile.products);
    steps.rebuild(tile, basis);
    return basis.count;
}

Tile Emulator::tile_of(const EmulatedCall& call, const HostMatrix& c, std::byte* scratch, int moduli) const {
    const Gemm& product = call.product;
    const Panel& a = rooms_[call.a.room].panel;
    const Panel& b = rooms_[call.b.room].panel;
    return {.parts = a.parts,
            .rows = product.m,
            .columns = product.n,
            .of_rows = a.survey + call.a.first,
            .of_columns = b.survey + call.b.first,
            .products = {.count = std::max(moduli * a.parts, 1),
                         .rows = padded_side(product.m),
                         .columns = padded_side(product.n),
                         .depth = a.pitch,
                         .a = (moduli > 0 ? a.planes : a.outline) + call.a.first * a.pitch,
                         .a_plane_bytes = a.plane_bytes,
                         .b = (moduli > 0 ? b.planes : b.outline) + call.b.first * b.pitch,
                         .b_plane_bytes = b.plane_bytes,
                         .c = reinterpret_cast<std::int32_t*>(scratch + call.rooms.products_offset()),
                         .a_first = call.a.first,
                         .b_first = call.b.first,
                         .basis = moduli > 0 ? &basis_of(product.precision, moduli) : nullptr},
            .alpha = product.alpha,
            .beta = product.beta,
            .c = reinterpret_cast<double*>(c.data),
            .stride = c.stride};
}

} // namespace splitpoint::kernels::emulation
