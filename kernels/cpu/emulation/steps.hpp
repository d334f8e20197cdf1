#pragma once

#include "kernels/cpu/emulation/onednn.hpp"
#include "kernels/cpu/team.hpp"
#include "kernels/shared/emulation/emulator.hpp"

#include <deque>

namespace splitpoint::kernels::cpu::emulation {

/// How a thread goes through one plane of a tile. A slice of B's columns stays in its L2 cache, while rows of
/// A stream past it and each call's sums are reduced to bytes.
struct Blocking {
    std::int64_t depth = 2048;
    std::int64_t columns = 256;
    std::int64_t call_rows = 256;
    std::int64_t task_rows = 1024; ///< Fewer where the threads would lack tasks.
};

/// Each step is divided among a team, and is done when it returns.
class ThreadedSteps final : public kernels::emulation::Steps {
public:
    using Basis = kernels::emulation::Basis;
    using Panel = kernels::emulation::Panel;
    using Products = kernels::emulation::Products;
    using Tile = kernels::emulation::Tile;

    explicit ThreadedSteps(bool by_onednn, const Blocking& blocking = {})
        : by_onednn_(by_onednn), blocking_(blocking) {
        set_threads(1);
    }

    void set_threads(int threads);

    void survey(int room, const Panel& panel) override;
    const kernels::emulation::Line* await_survey(int /*room*/, const Panel& panel) override {
        return panel.survey;
    }
    void convert(const Panel& panel, const Basis& basis) override { write_planes(panel, &basis); }
    void outline(const Panel& panel) override { write_planes(panel, nullptr); }

    /// With a basis it keeps only the products' residues, in an order that `rebuild` knows.
    void multiply(const Products& products) override;
    double least_cosine(const Tile& tile) override;
    void rebuild(const Tile& tile, const Basis& basis) override;

private:
    /// What one thread at a time works with.
    struct Bench {
        std::vector<std::int32_t> sums;
        std::optional<OneDnn> library;
        std::exception_ptr failure;
    };

    struct Task;

    /// Throws the first failure when all threads have stopped.
    void share_out(std::int64_t count, const std::function<void(Bench&, std::int64_t)>& work);
    void write_planes(const Panel& panel, const Basis* basis);
    void multiply_task(Bench& bench, const Products& products, const Task& task) const;

    bool by_onednn_;
    Blocking blocking_;
    std::deque<Bench> benches_;
    Team team_;
};

} // namespace splitpoint::kernels::cpu::emulation
