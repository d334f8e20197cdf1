#include "engine/ops/factor/records.hpp"

namespace splitpoint::ops::factor {

Records Records::of(Factorization factorization, kernels::Precision precision, const Blocking& blocking) {
    if (factorization == Factorization::qr) {
        return {blocking.width(0), kernels::element_bytes(precision), false};
    }
    return {blocking.record_stride(), sizeof(std::int32_t), true};
}

std::int64_t lapack_info(const Blocking& blocking, const std::int32_t* records) {
    for (int panel = 0; panel < blocking.panels(); ++panel) {
        const std::int64_t first = panel * blocking.block;
        const std::int32_t status = records[panel * blocking.record_stride() + blocking.width(panel)];
        if (status != 0) {
            return status > 0 && status <= blocking.depth(panel) ? first + status : -(first + 1);
        }
    }
    return 0;
}

std::vector<std::int64_t> lapack_pivots(const Blocking& blocking, const std::int32_t* records) {
    std::vector<std::int64_t> pivots;
    for (int panel = 0; panel < blocking.panels(); ++panel) {
        for (std::int64_t column = 0; column < blocking.depth(panel); ++column) {
            pivots.push_back(panel * blocking.block + records[panel * blocking.record_stride() + column]);
        }
    }
    return pivots;
}

} // namespace splitpoint::ops::factor
