#pragma once

#include "engine/library/offloader.hpp"
#include "tests/engine/library/operations/held.hpp"
#include "tests/support/gpu/simulated_gpu.hpp"

namespace splitpoint::testing {

/// An engine on devices that are named as a Rig's are, and the dice for its calls.
class Caller {
public:
    Caller(const std::vector<std::string>& ids, const std::vector<double>& shares,
           std::int64_t cap_bytes = 0);

    /// In the present precision.
    offload::Reply offer(offload::Call call);

    /// These throw std::runtime_error with the reason: unless the call is offloaded; the two agree to
    /// rounding; and the condition holds.
    void make(const offload::Call& call);
    void expect_near(const PlainMatrix& found, const PlainMatrix& expected, const char* what) const;
    static void expect(bool condition, const char* what);

    std::int64_t side() { return dice.between(0, 7) == 0 ? dice.between(1, 3) : dice.between(4, longest); }
    PlainMatrix random(std::int64_t rows, std::int64_t columns) {
        return random_matrix(dice, precision, rows, columns);
    }
    Held hold(const PlainMatrix& values, const PlainMatrix::Selection& selected = {}) {
        return {dice, precision, values, selected};
    }
    Held room(std::int64_t rows, std::int64_t columns) { return {dice, precision, rows, columns}; }

    Dice dice{1};
    kernels::Precision precision = kernels::Precision::f64;
    std::int64_t longest = 50;
    std::array<GpuState, 2> gpus;

private:
    std::unique_ptr<offload::Board> board_ = std::make_unique<offload::Board>();
    offload::BoardRule rule_;
    offload::Offloader offloader_;
};

/// Each makes random calls of some operations, and throws unless their results are right.
void try_products(Caller& caller);
void try_rank_update(Caller& caller);
void try_triangles(Caller& caller);
void try_lu(Caller& caller);
void try_cholesky(Caller& caller);
void try_qr(Caller& caller);
void try_eigh(Caller& caller);
void try_svd(Caller& caller);

} // namespace splitpoint::testing
