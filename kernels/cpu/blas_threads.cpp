#include "kernels/cpu/blas_threads.hpp"

#include "kernels/api/error.hpp"

#include <cblas.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <limits>

// Weak, as each build lacks some. GCC's and LLVM's OpenMP both have the last three.
#pragma weak openblas_setaffinity
extern "C" {
// NOLINTNEXTLINE(readability-redundant-declaration): only some builds' headers declare it.
int openblas_setaffinity(int thread_idx, std::size_t cpusetsize, cpu_set_t* cpu_set);
[[gnu::weak]] int omp_get_max_threads();
[[gnu::weak]] void omp_set_num_threads(int threads);
// NOLINTNEXTLINE(readability-identifier-naming)
[[gnu::weak]] void GOMP_parallel(void (*job)(void*), void* data, unsigned threads, unsigned flags);
}

namespace splitpoint::kernels::cpu {
namespace {

using CpuMask = std::array<cpu_set_t, 8>;

struct BlasBuild {
    int parallel = OPENBLAS_THREAD;
    int most_threads = std::numeric_limits<int>::max();
};

BlasBuild read_build() {
    BlasBuild build{openblas_get_parallel()};
    constexpr std::string_view key = "MAX_THREADS=";
    const std::string_view config = openblas_get_config();
    if (const auto at = config.find(key); at != std::string_view::npos) {
        std::from_chars(config.begin() + at + key.size(), config.end(), build.most_threads);
    }
    if (build.parallel == OPENBLAS_SEQUENTIAL) {
        build.most_threads = 1;
    } else if (build.parallel == OPENBLAS_OPENMP) {
        if (omp_get_max_threads == nullptr || omp_set_num_threads == nullptr || GOMP_parallel == nullptr) {
            throw DeviceError("this OpenBLAS hides its OpenMP library, so its threads cannot be bound; use "
                              "its pthread build");
        }
        // Later versions silently keep to the number that OpenMP had when they were loaded.
        build.most_threads = std::min(build.most_threads, omp_get_max_threads());
    }
    return build;
}

const BlasBuild& blas_build() {
    static const BlasBuild build = read_build();
    return build;
}

/// It stays 0 in a user's program, whose OpenMP decides.
std::atomic<int> chosen_threads = 0;

bool bind_own_threads(int threads, CpuMask& mask) {
    bool bound = true;
    for (int thread = 0; bound && thread < threads - 1; ++thread) {
        bound =
            openblas_setaffinity != nullptr && openblas_setaffinity(thread, sizeof mask, mask.data()) == 0;
    }
    return bound;
}

/// OpenMP keeps a team for each thread that has led one, so these are the threads of the caller's next calls.
bool bind_openmp_team(int threads, const CpuMask& mask) {
    struct Roll {
        const CpuMask& mask;
        std::atomic<int> present = 0;
        std::atomic<int> bound = 0;
    } roll{mask};
    const auto answer = [](void* data) {
        auto& shared = *static_cast<Roll*>(data);
        ++shared.present;
        shared.bound += sched_setaffinity(0, sizeof shared.mask, shared.mask.data()) == 0 ? 1 : 0;
    };
    GOMP_parallel(answer, &roll, threads, 0);
    // OpenBLAS would wait for ever for the missing ones.
    if (roll.present != threads) {
        throw DeviceError("OpenMP gives " + std::to_string(roll.present) + " of the " +
                          std::to_string(threads) + " threads; unset OMP_THREAD_LIMIT and OMP_DYNAMIC");
    }
    return roll.bound == threads;
}

} // namespace

std::string_view unusual_blas_build() {
    const int parallel = blas_build().parallel;
    return parallel == OPENBLAS_SEQUENTIAL ? "serial" : parallel == OPENBLAS_OPENMP ? "OpenMP" : "";
}

int most_blas_threads() {
    return blas_build().most_threads;
}

void set_blas_threads(int threads) {
    const BlasBuild& build = blas_build();
    openblas_set_num_threads(std::min(threads, build.most_threads));
    if (const int granted = openblas_get_num_threads(); granted != threads) {
        throw DeviceError("this OpenBLAS runs at most " + std::to_string(granted) +
                          (granted == 1 ? " thread, not " : " threads, not ") + std::to_string(threads));
    }
    // Threads from an earlier call would otherwise keep the mask that they were born with.
    CpuMask mask{};
    if (sched_getaffinity(0, sizeof mask, mask.data()) != 0 ||
        !(build.parallel == OPENBLAS_OPENMP ? bind_openmp_team(threads, mask)
                                            : bind_own_threads(threads, mask))) {
        throw DeviceError("OpenBLAS's threads cannot be bound to their cores");
    }
    chosen_threads = threads;
}

BlasCall::BlasCall() {
    static std::recursive_mutex turns;
    if (const int parallel = blas_build().parallel; parallel == OPENBLAS_SEQUENTIAL) {
        turn_ = std::unique_lock(turns);
    } else if (parallel == OPENBLAS_OPENMP && chosen_threads > 0) {
        omp_set_num_threads(chosen_threads);
    }
}

} // namespace splitpoint::kernels::cpu
