#pragma once

#include <cstdint>

namespace splitpoint::kernels {

/// How matrices are stored and multiplied. tf32 is stored as f32. All but f64 accumulate in f32.
enum class Precision { f64, f32, tf32, f16, bf16 };

constexpr std::int64_t element_bytes(Precision precision) {
    if (precision == Precision::f64) {
        return 8;
    }
    return precision == Precision::f32 || precision == Precision::tf32 ? 4 : 2;
}

} // namespace splitpoint::kernels
