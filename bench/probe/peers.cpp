#include "bench/probe/peers.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <random>
#include <sstream>
#include <vector>

namespace splitpoint::bench {
namespace {

template <class T>
double best_rate_of(kernels::Processor& cpu, const kernels::Gemm& call) {
    std::mt19937_64 generator(call.n);
    std::array<std::vector<T>, 3> matrices;
    for (std::vector<T>& matrix : matrices) {
        matrix.resize(call.n * call.n);
        std::ranges::generate(matrix, [&] { return std::uniform_real_distribution<T>(-1, 1)(generator); });
    }
    const auto operand = [&](std::size_t index) {
        return kernels::HostMatrix{reinterpret_cast<std::byte*>(matrices[index].data()), call.n};
    };
    cpu.prepare(call);
    std::chrono::duration<double, std::nano> least = std::chrono::hours(1);
    for (int attempt = 0; attempt < 7; ++attempt) {
        const auto start = std::chrono::steady_clock::now();
        cpu.gemm(call, {operand(0), operand(1), operand(2)});
        least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
    }
    return 2.0 * static_cast<double>(call.m * call.n * call.k) / least.count();
}

std::string clpeak_output() {
    std::unique_ptr<FILE, int (*)(FILE*)> pipe(
        popen("clpeak --global-bandwidth --compute-sp --compute-dp --compute-integer", "r"), pclose);
    std::string output;
    for (int letter = 0; pipe && (letter = std::fgetc(pipe.get())) != EOF;) {
        output.push_back(static_cast<char>(letter));
    }
    if (!pipe || pclose(pipe.release()) != 0) {
        throw std::runtime_error("clpeak failed; it is in Debian's package of that name");
    }
    return output;
}

} // namespace

double best_gemm_rate(kernels::Processor& cpu, kernels::Precision precision, int threads) {
    const std::int64_t n = threads <= 4 ? 2048 : threads <= 32 ? 4096 : 8192;
    cpu.set_threads(threads);
    const kernels::Gemm call{precision, n, n, n};
    return precision == kernels::Precision::f64 ? best_rate_of<double>(cpu, call)
                                                : best_rate_of<float>(cpu, call);
}

PeerFigures run_clpeak() {
    const std::map<std::string, std::string> figure_under{
        {"Global memory bandwidth (GBPS)", "read_bandwidth"},
        {"Single-precision compute (GFLOPS)", "fma_f32"},
        {"Double-precision compute (GFLOPS)", "fma_f64"},
        {"Integer compute (GIOPS)", "mad_int32"}};
    PeerFigures best;
    std::string device;
    std::string figure;
    std::istringstream lines(clpeak_output());
    for (std::string line; std::getline(lines >> std::ws, line);) {
        const std::size_t colon = line.find(": ");
        if (colon == std::string::npos) {
            figure = figure_under.contains(line) ? figure_under.at(line) : "";
        } else if (line.starts_with("Device: ") || line.starts_with("Platform: ")) {
            device = line.substr(colon + 2, line.find_last_not_of(' ') - colon - 1);
            figure.clear();
        } else if (double value = 0; !figure.empty() && std::istringstream(line.substr(colon + 2)) >> value) {
            best[device][figure] = std::max(best[device][figure], value);
        }
    }
    return best;
}

} // namespace splitpoint::bench
