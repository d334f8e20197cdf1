#pragma once

#include "kernels/api/gemm.hpp"

#include <vector>

namespace splitpoint::kernels::cpu {

/// f16 and bf16 GEMM through f32 blocks of at most 96 MiB in all. A block of C sums all of K in f32 and is
/// rounded once, as on a GPU.
class WidenedGemm {
public:
    void prepare(const Gemm& call);
    void run(const Gemm& call, const HostOperands& operands, int threads);

private:
    template <class T>
    void run_block(const Gemm& call, const HostOperands& operands, int threads);

    std::vector<float> a_;
    std::vector<float> b_;
    std::vector<float> c_;
};

} // namespace splitpoint::kernels::cpu
