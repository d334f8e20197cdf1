#pragma once

#include "kernels/api/processor.hpp"

#include <map>
#include <string>

/// What the probes are compared with.
namespace splitpoint::bench {

/// The best of several square products on random operands, in GFLOP/s.
double best_gemm_rate(kernels::Processor& cpu, kernels::Precision precision, int threads);

/// By device name, and then by the name of our figure that measures the same.
using PeerFigures = std::map<std::string, std::map<std::string, double>>;

/// Runs clpeak on every OpenCL device, and keeps the best vector width of each test. Throws if it fails.
PeerFigures run_clpeak();

} // namespace splitpoint::bench
