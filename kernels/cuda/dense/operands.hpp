#pragma once

#include "kernels/api/dense.hpp"
#include "kernels/api/numbers.hpp"
#include "kernels/cuda/memory.hpp"

namespace splitpoint::kernels::cuda::dense {

/// Calls `visit` with a zero of CUDA's own type.
decltype(auto) with_cuda_type(Precision precision, auto visit) {
    return with_number_type<cuComplex, cuDoubleComplex>(precision, visit);
}

/// Null for an operand without a buffer, as those are whose working memory is asked for.
template <class T>
T* first_of(const DeviceMatrix& matrix, std::int64_t skipped = 0) {
    auto* const buffer = static_cast<CudaBuffer*>(matrix.buffer);
    return buffer == nullptr ? nullptr : reinterpret_cast<T*>(buffer->data()) + matrix.offset + skipped;
}

inline cublasFillMode_t fill_of(const Form& form) {
    return form.upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

} // namespace splitpoint::kernels::cuda::dense
