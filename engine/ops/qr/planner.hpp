#pragma once

#include "engine/ops/factor/blocking.hpp"

namespace splitpoint::ops::qr {

/// orgqr: the first columns of the product of reflectors from a QR factorization. No size is 0.
///
/// The host's matrix store has the reflectors' vectors, and after them the identity that becomes Q, with
/// `rows` as its stride. Its record store has their taus. Both are padded with zeros to whole blocks.
struct Forming {
    kernels::Precision precision = kernels::Precision::f64;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t reflectors = 0;
    std::int64_t block = 0;

    std::int64_t padded_reflectors() const { return schedule::round_up(reflectors, block); }
};

/// Each device gets a range of Q's columns, and reads the panels that reach them. Throws Unsuitable.
schedule::Schedule plan_forming(const Forming& forming, const std::vector<DeviceBudget>& devices);

} // namespace splitpoint::ops::qr
