#include "app/python/native/finite.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

namespace splitpoint::python {
namespace {

/// Adding 1 to an exponent of all ones carries into the sign. The compiler vectorises that for any CPU.
template <class Real, class Bits>
bool are_finite(std::span<const Real> numbers) {
    constexpr auto exponent = std::bit_cast<Bits>(static_cast<Real>(HUGE_VAL));
    constexpr Bits one = exponent & ~(exponent << 1);
    Bits carries = 0;
    for (const Real number : numbers) {
        carries |= (std::bit_cast<Bits>(number) & exponent) + one;
    }
    return std::countl_zero(carries) > 0;
}

template <class Real, class Bits>
bool are_finite_in_parallel(const std::byte* data, std::size_t count) {
    struct Piece {
        std::span<const Real> numbers;
        bool is_finite = false;
        bool has_thread = false;
        pthread_t thread{};
    };
    const auto scan = [](void* argument) -> void* {
        auto* piece = static_cast<Piece*>(argument);
        piece->is_finite = are_finite<Real, Bits>(piece->numbers);
        return nullptr;
    };
    constexpr std::size_t bytes_worth_a_thread = std::size_t{4} << 20;
    std::array<Piece, 12> room; // So many cores draw most of a socket's bandwidth.
    const std::span pieces(room.data(),
                           std::min(count * sizeof(Real) / bytes_worth_a_thread + 1, room.size()));
    std::span rest(reinterpret_cast<const Real*>(data), count);
    for (Piece& piece : pieces) {
        const bool is_last = &piece == &pieces.back();
        piece.numbers = is_last ? rest : rest.first(count / pieces.size());
        rest = rest.subspan(piece.numbers.size());
        piece.has_thread = !is_last && pthread_create(&piece.thread, nullptr, scan, &piece) == 0;
        if (!piece.has_thread) {
            scan(&piece);
        }
    }
    for (const Piece& piece : pieces) {
        if (piece.has_thread) {
            pthread_join(piece.thread, nullptr);
        }
    }
    return std::ranges::all_of(pieces, &Piece::is_finite);
}

} // namespace

bool all_finite(const std::byte* data, std::int64_t elements, kernels::Precision precision) {
    const auto count = static_cast<std::size_t>(elements * element_parts(precision));
    return real_precision(precision) == kernels::Precision::f64
               ? are_finite_in_parallel<double, std::uint64_t>(data, count)
               : are_finite_in_parallel<float, std::uint32_t>(data, count);
}

} // namespace splitpoint::python
