#pragma once

#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace splitpoint::testing {

/// Seeded choices for property tests.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : generator_(seed) {}

    std::int64_t between(std::int64_t low, std::int64_t high) {
        return std::uniform_int_distribution<std::int64_t>(low, high)(generator_);
    }

    double fraction() { return std::uniform_real_distribution<double>()(generator_); }
    bool flip() { return between(0, 1) == 1; }

    template <class T>
    T one_of(std::initializer_list<T> values) {
        return values.begin()[between(0, std::ssize(values) - 1)];
    }

    /// They add up to 1. Some are zero and some are tiny.
    std::vector<double> shares(std::size_t devices) {
        std::vector<double> weights(devices);
        for (double& weight : weights) {
            weight = one_of({0.0, 0.01, 1.0, 1.0}) * fraction();
        }
        weights[between(0, std::ssize(weights) - 1)] += 0.1;
        const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
        for (double& weight : weights) {
            weight /= sum;
        }
        return weights;
    }

private:
    std::mt19937_64 generator_;
};

} // namespace splitpoint::testing
