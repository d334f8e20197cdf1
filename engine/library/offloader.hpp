#pragma once

#include "engine/library/call.hpp"
#include "engine/library/inspector.hpp"
#include "engine/library/multiplier.hpp"
#include "engine/library/operations/workspace.hpp"

namespace splitpoint::offload {

/// Computes a program's calls on the devices of a policy, for one thread at a time.
class Offloader {
public:
    using Opener = std::function<std::vector<kernels::Device>(const std::vector<BoardDevice>&)>;

    /// Who computes the CPU's piece. Our BLAS may be the very library that a program uses, whose threads are
    /// not ours to count or bind. With the program's own, only `gemm` gives the CPU a piece.
    enum class Cpu { programs_blas, opened };

    /// `open` is asked for all devices at once, when the first is needed.
    Offloader(Board& board, Opener open, Cpu cpu = Cpu::programs_blas)
        : board_(board), open_(std::move(open)), cpu_(cpu) {}

    /// It reports a device's failure on the board, and lets go of the devices.
    Reply perform(const BoardRule& rule, const Call& call);

    /// Why the latest call was not offloaded, as a clause.
    const std::string& trouble() const { return trouble_; }

    /// The operations that each device really did in the latest call, if that was offloaded.
    const std::vector<double>& flops_done() const { return flops_done_; }

    /// Opens the devices if need be, and throws if that fails.
    execute::Machine& machine() { return devices().machine; }

private:
    /// All that is given up when a device fails.
    struct Devices {
        Devices(Board& board, std::vector<kernels::Device> opened, const execute::Allowance& allowance)
            : machine(std::move(opened), allowance), multiplier(board, machine) {}

        execute::Machine machine;
        Multiplier multiplier;
        Inspector inspector;
        Workspace workspace;
    };

    Devices& devices();
    std::vector<double> shares_for(const BoardRule& rule, const Call& call);

    /// Opens the devices, and readies the accelerators that have a share. Returns the shares.
    std::vector<double> set_up(const BoardRule& rule, const Call& call, double& setup_s);

    /// Returns how many eigenvalues were selected.
    std::int64_t compute(const BoardRule& rule, const Call& call, const std::vector<double>& shares);

    Board& board_;
    Opener open_;
    Cpu cpu_;
    std::string trouble_;
    std::vector<double> flops_done_;
    ProgramBlas blas_;
    std::optional<Devices> devices_;
};

} // namespace splitpoint::offload
