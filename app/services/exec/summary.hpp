#pragma once

#include "app/services/exec/program.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/core/types/point.hpp"
#include "engine/results/profile/account.hpp"

namespace splitpoint::exec {

/// The calls of gemm in one precision, those that LAPACK made included.
struct Calls {
    Precision precision = Precision::f64;
    std::int64_t count = 0;
    double flops = 0;
    std::int64_t offloaded = 0;
    double offloaded_flops = 0;
    double offloaded_s = 0;
};

/// The offloaded calls in which something was emulated.
struct EmulatedCalls {
    std::int64_t count = 0;
    double flops = 0;    ///< Of their emulated parts.
    double accuracy = 0; ///< The coarsest; 0 for that of native arithmetic.
};

/// What a program did, in all of its processes.
struct Summary {
    profiles::Account account;
    std::vector<Calls> calls; ///< Of the precisions that it used.
    EmulatedCalls emulated;
    double setup_s = 0;
    std::vector<Shape> shapes; ///< Of its products, the largest first.
    bool has_all_shapes = true;
    double unmeasured_s = 0; ///< The wall time in calls for which a policy had no rule yet.
    std::vector<Warning> warnings;
};

Summary summary_of(const offload::Board& board, const Ending& ending);

/// For the terminal.
std::vector<std::string> summary_lines(const Summary& summary);

std::string summary_document(const Summary& summary, const Profile* before = nullptr);

/// What `--sizes @FILE` reads.
std::string size_list(const Summary& summary);

} // namespace splitpoint::exec
