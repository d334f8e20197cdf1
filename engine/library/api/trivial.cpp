#include "engine/library/api/trivial.hpp"

#include "kernels/api/numbers.hpp"

namespace splitpoint::library {

void scale(kernels::Precision precision, offload::Matrix matrix, Shape shape, kernels::Scalar factor,
           Region region) {
    const std::int64_t lines = matrix.row_major ? shape.m : shape.n;
    const std::int64_t length = matrix.row_major ? shape.n : shape.m;
    if (factor == 1 || length == 0) {
        return;
    }
    const bool from_diagonal = region == (matrix.row_major ? Region::upper : Region::lower);
    const bool to_diagonal = region != Region::whole && !from_diagonal;
    kernels::with_number_type(precision, [&]<class T>(T) {
        const auto times = factor.as<T>();
        for (std::int64_t line = 0; line < lines; ++line) {
            T* const first = reinterpret_cast<T*>(matrix.data) + line * matrix.stride;
            std::for_each(first + (from_diagonal ? line : 0), first + (to_diagonal ? line + 1 : length),
                          [times](T& element) { element = times == T{} ? T{} : times * element; });
        }
    });
}

void set_identity(kernels::Precision precision, offload::Matrix matrix, Shape shape) {
    scale(precision, matrix, shape, 0);
    kernels::with_number_type(precision, [&]<class T>(T) {
        for (std::int64_t index = 0; index < shape.n; ++index) {
            reinterpret_cast<T*>(matrix.data)[index * (matrix.stride + 1)] = 1;
        }
    });
}

} // namespace splitpoint::library
