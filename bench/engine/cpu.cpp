#include "bench/engine/sections.hpp"

#include "engine/core/text/format.hpp"
#include "engine/runtime/execute/clock.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <random>

namespace splitpoint::bench {
namespace {

/// The call that a user's program would make, on vectors of its own.
class DirectCall {
public:
    explicit DirectCall(int n) : n_(n), a_(std::size_t{1} * n * n), b_(a_.size()), c_(a_.size()) {
        // Not linked: the library must load after its kernel has been chosen, which the back end has done.
        const std::unique_ptr<void, int (*)(void*)> library(
            dlopen("libopenblas.so.0", RTLD_NOW | RTLD_NOLOAD), dlclose);
        dgemm_ = library ? reinterpret_cast<Dgemm>(dlsym(library.get(), "cblas_dgemm")) : nullptr;
        if (dgemm_ == nullptr) {
            throw std::runtime_error("OpenBLAS is not loaded");
        }
        std::mt19937_64 generator(n);
        const auto random = [&] { return std::uniform_real_distribution<double>(-1, 1)(generator); };
        std::ranges::generate(a_, random);
        std::ranges::generate(b_, random);
    }

    double seconds() {
        constexpr int row_major = 101;
        constexpr int no_transpose = 111;
        const double start_s = execute::now_s();
        dgemm_(row_major, no_transpose, no_transpose, n_, n_, n_, 1, a_.data(), n_, b_.data(), n_, 0,
               c_.data(), n_);
        return execute::now_s() - start_s;
    }

private:
    using Dgemm = void (*)(int, int, int, int, int, int, double, const double*, int, const double*, int,
                           double, double*, int);

    int n_;
    std::vector<double> a_;
    std::vector<double> b_;
    std::vector<double> c_;
    Dgemm dgemm_;
};

} // namespace

void cpu_against_direct_blas(Lab& lab) {
    for (const Shape& shape : lab.sizes("1024,2048,4096")) {
        Stand ours(lab, lab.plan(shape));
        DirectCall direct(static_cast<int>(shape.m));
        const auto [ours_s, direct_s] =
            in_turn(ours.timer({.shares = {1, 0}}), [&] { return direct.seconds(); });
        fmt::print("{:>6}  share 0 {}, direct call {}, on {} threads: rate {}\n", format_shape(shape),
                   format_seconds(ours_s), format_seconds(direct_s), ours.machine().threads(),
                   at_least(direct_s / ours_s, 0.95));
    }
}

} // namespace splitpoint::bench
