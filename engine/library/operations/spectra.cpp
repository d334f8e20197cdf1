#include "engine/library/operations/operations.hpp"
#include "engine/library/operations/refusal.hpp"
#include "engine/ops/spectrum/planner.hpp"

#include <cstring>

namespace splitpoint::offload {
namespace {

/// Runs eigh or svd on a column-major matrix of the workspace, and returns its record: a kernels::Spectrum.
Matrix iterate(Workshop& shop, kernels::Routine routine, const Shape& shape, Matrix matrix,
               Matrix left = {}) {
    const auto [m, n, vectors] = shape;
    const kernels::Spectrum spectrum{n};
    const std::int64_t length = spectrum.elements(left.data != nullptr);
    const Matrix record = shop.take(length, 1);
    const ops::spectrum::Call call{{routine, {shop.precision, m, n, vectors}}, matrix.stride, left.stride};
    shop.run(std::bind_front(ops::spectrum::plan_spectrum, call, false),
             {shop.store(matrix, m, n), shop.store(record, length, 1),
              left.data != nullptr ? shop.store(left, m, vectors) : kernels::HostBuffer()});
    std::int32_t status = 0;
    std::memcpy(&status, shop.copier.from(record, spectrum.status_at(), 0).data, sizeof status);
    if (status == kernels::Spectrum::too_singular) {
        throw Refusal(Fate::doubtful, "the matrix is too nearly singular for the device's method");
    }
    if (status != 0) {
        throw Refusal(Fate::doubtful, "the iteration did not converge", std::abs(status));
    }
    return record;
}

/// The places of the wanted ones among rising eigenvalues.
template <class Real>
schedule::Range selected(const std::byte* record, std::int64_t n, const Selection& wanted) {
    const std::span values(reinterpret_cast<const Real*>(record), n);
    const auto count_up_to = [&](double bound) -> std::int64_t {
        return std::ranges::count_if(values, [&](Real value) { return value <= bound; });
    };
    const std::int64_t first = std::max(wanted.first, count_up_to(wanted.low));
    return {first, std::max(first, std::min(wanted.end, count_up_to(wanted.high)))};
}

void write_values(const Call& call, Matrix record, schedule::Range places) {
    const std::int64_t bytes = element_bytes(real_precision(call.precision));
    std::copy_n(record.data + places.begin * bytes, places.size() * bytes, call.values);
}

} // namespace

std::int64_t eigh(Workshop& shop, const Call& call) {
    const std::int64_t n = call.shape.m;
    const Area lower = Area::triangle(n, false);
    const Matrix matrix = shop.lower_triangle_of(call);
    shop.require_ordinary(matrix, lower, true);
    const bool has_vectors = call.c.data != nullptr;
    const Matrix record = iterate(shop, kernels::Routine::eigh, {n, n, has_vectors ? n : 0}, matrix);
    const schedule::Range places = real_precision(call.precision) == Precision::f64
                                       ? selected<double>(record.data, n, call.selection)
                                       : selected<float>(record.data, n, call.selection);
    write_values(call, record, places);
    if (has_vectors) {
        shop.copier.copy(shop.copier.from(matrix, 0, places.begin), call.c, {n, places.size()});
    }
    return places.size();
}

/// A wide A is decomposed as its transpose, whose two factors are those of A, transposed and exchanged.
void svd(Workshop& shop, const Call& call) {
    const bool is_wide = call.shape.m < call.shape.n;
    const std::int64_t m = std::max(call.shape.m, call.shape.n);
    const std::int64_t n = std::min(call.shape.m, call.shape.n);
    const Matrix to_left = is_wide ? call.factors.transposed() : call.c;
    const Matrix to_right = is_wide ? call.c.transposed() : call.factors;
    const bool is_full = to_left.data != nullptr && (is_wide ? call.full_right : call.full_left);
    const std::int64_t vectors = is_full ? m : to_left.data != nullptr || to_right.data != nullptr ? n : 0;

    const Matrix matrix = shop.copy_of(is_wide ? call.a.transposed() : call.a, {m, n});
    shop.require_ordinary(matrix, {m, n}, true);
    const Matrix left = vectors > 0 ? shop.take(m, vectors) : Matrix{};
    const Matrix record = iterate(shop, kernels::Routine::svd, {m, n, vectors}, matrix, left);
    write_values(call, record, {0, n});
    if (to_left.data != nullptr) {
        shop.copier.copy(left, to_left, {m, vectors});
    }
    if (to_right.data != nullptr) {
        const Matrix right{shop.copier.from(record, kernels::Spectrum{n}.right_vectors_at(), 0).data, n};
        shop.copier.copy(right, to_right, {n, n});
    }
}

} // namespace splitpoint::offload
