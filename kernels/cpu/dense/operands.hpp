#pragma once

#include "kernels/api/dense.hpp"
#include "kernels/api/numbers.hpp"

namespace splitpoint::kernels::cpu::dense {

template <class T>
T* first_of(const DeviceMatrix& matrix) {
    return reinterpret_cast<T*>(static_cast<HostBuffer*>(matrix.buffer)->data()) + matrix.offset;
}

/// As OpenBLAS takes complex numbers.
template <class T>
RealOf<T>* parts_of(const DeviceMatrix& matrix) {
    return reinterpret_cast<RealOf<T>*>(first_of<T>(matrix));
}

} // namespace splitpoint::kernels::cpu::dense
