#include "bench/verdicts/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace {

using namespace splitpoint::simulation;

constexpr int trials = 1000;

/// Returns the highest rate of `split` among the rows that it prints.
double print_rows(const char* name, CurveShape curve, double gain, std::uint64_t& seed) {
    double highest = 0;
    for (const double noise : {0.02, 0.1}) {
        for (const int samples : {3, 6, 20}) {
            const Outcome confirmed = simulate({curve, gain, noise, samples, true}, trials, ++seed);
            const Outcome stopped = simulate({curve, gain, noise, samples, false}, trials, ++seed);
            fmt::print("{:<9} {:>4.2f}x {:>4.0f}% {:>8} {:>6.1f}% {:>6.1f}% {:>7.1f}% {:>17.1f}%\n", name,
                       gain, 100 * noise, samples, 100 * confirmed.split, 100 * confirmed.single,
                       100 * confirmed.unclear, 100 * stopped.split);
            highest = std::max({highest, confirmed.split, stopped.split});
        }
    }
    return highest;
}

} // namespace

int main() {
    fmt::print("{} seeded sweeps of 17 shares in each row\n\n", trials);
    fmt::print("curve      gain noise  samples   split  single  unclear  split, unconfirmed\n");
    std::uint64_t seed = 0;
    const double false_splits = std::max({print_rows("flat", CurveShape::flat, 1, seed),
                                          print_rows("valley", CurveShape::valley, 1, seed),
                                          print_rows("sawtooth", CurveShape::sawtooth, 1, seed)});
    print_rows("valley", CurveShape::valley, 1.15, seed);
    print_rows("sawtooth", CurveShape::sawtooth, 1.15, seed);
    fmt::print("\nFalse split verdicts: at most {:.1f}% (target: 5%)\n", 100 * false_splits);
    return false_splits <= 0.05 ? 0 : 1;
}
