#pragma once

#include "engine/workloads/common/host_array.hpp"

/// Small matrices here are row-major, and in more precision than any that a device computes in.
namespace splitpoint::workloads::small_chain {

using Numbers = std::vector<long double>;

/// A random orthogonal matrix: it keeps the length of a vector, so no chain overflows or decays.
Numbers random_orthogonal(const RandomSequence& random, std::int64_t index, std::int64_t order);

struct ChainEnd {
    Numbers vector;
    /// The length that it would have from a typical start of the same length. Errors grow to this scale even
    /// where this start happens to shrink.
    long double scale = 0;
};

/// matrix^steps start
ChainEnd follow_chain(Numbers matrix, const Numbers& start, std::int64_t steps);

long double length_of(const Numbers& numbers);

} // namespace splitpoint::workloads::small_chain
