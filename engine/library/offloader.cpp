#include "engine/library/offloader.hpp"

#include "engine/core/text/format.hpp"
#include "engine/library/guest.hpp"
#include "engine/library/operations/operations.hpp"
#include "engine/library/operations/refusal.hpp"
#include "engine/runtime/detect/detect.hpp"
#include "engine/runtime/detect/topology.hpp"

namespace splitpoint::offload {
namespace {

class ProgramProcessor final : public kernels::Processor {
public:
    explicit ProgramProcessor(const ProgramBlas& blas) : blas_(blas) {}

    void set_threads(int /*threads*/) override {}
    void prepare(const kernels::Gemm& /*call*/) override {}
    Precision computes_in(Precision precision) const override { return precision; }

    void gemm(const kernels::Gemm& call, const kernels::HostOperands& operands) override {
        blas_.adapter(blas_.routine, call, operands);
    }

private:
    const ProgramBlas& blas_;
};

/// Shows on the board that a device is being set up, and counts the time, also if that fails.
class SetupTime {
public:
    SetupTime(Board& board, double& total_s) : board_(board), total_s_(total_s) {
        board_.calibrating_since_s = start_s_;
    }
    SetupTime(const SetupTime&) = delete;
    SetupTime& operator=(const SetupTime&) = delete;

    ~SetupTime() {
        const double seconds = clock_s() - start_s_;
        total_s_ += seconds;
        board_.setup_s += seconds;
        board_.calibrating_since_s.compare_exchange_strong(start_s_, 0);
    }

private:
    Board& board_;
    double& total_s_;
    double start_s_ = clock_s();
};

/// Also where a device's thread met it, as in allocating LAPACK's workspace.
bool is_want_of_memory(const std::exception& error) {
    try {
        std::rethrow_if_nested(error);
    } catch (const std::exception& cause) {
        return is_want_of_memory(cause);
    }
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
}

/// Returns how many eigenvalues were selected.
std::int64_t operate(Workshop& shop, const Call& call) {
    // Never destroyed, as a program's exit handlers may still call.
    static const auto& functions = *new std::map<Operation, void (*)(Workshop&, const Call&)>{
        {Operation::gemm, gemm},   {Operation::symm, symm},   {Operation::syrk, syrk},
        {Operation::trmm, trmm},   {Operation::trsm, trsm},   {Operation::getrf, gesv},
        {Operation::getrs, getrs}, {Operation::getri, getri}, {Operation::gesv, gesv},
        {Operation::potrf, posv},  {Operation::potrs, potrs}, {Operation::potri, potri},
        {Operation::posv, posv},   {Operation::geqrf, geqrf}, {Operation::orgqr, orgqr},
        {Operation::svd, svd}};
    if (call.operation == Operation::eigh) {
        return eigh(shop, call);
    }
    functions.at(call.operation)(shop, call);
    return 0;
}

} // namespace

Reply Offloader::perform(const BoardRule& rule, const Call& call) {
    Reply reply;
    trouble_.clear();
    blas_ = call.blas;
    try {
        const std::vector<double> shares = set_up(rule, call, reply.setup_s);
        reply.found = compute(rule, call, shares);
    } catch (const Refusal& refusal) {
        trouble_ = refusal.what();
        reply.fate = refusal.fate;
        reply.info = refusal.info;
        if (refusal.fate == Fate::no_memory) {
            board_.no_memory.say(refusal.what());
        }
    } catch (const Unsuitable& lack) {
        trouble_ = printable(lack.what());
        reply.fate = Fate::unsuitable;
    } catch (const std::exception& error) {
        const bool is_starved = is_want_of_memory(error);
        trouble_ = is_starved ? "the host has too little memory" : printable(error.what());
        reply.fate = is_starved ? Fate::no_memory : Fate::device_failed;
        (is_starved ? board_.no_memory : board_.failure).say(trouble_.c_str());
        devices_.reset(); // They may have stopped anywhere.
    }
    if (devices_) {
        devices_->workspace.end_call();
    }
    return reply;
}

Offloader::Devices& Offloader::devices() {
    if (devices_) {
        return *devices_;
    }
    const KeptEnvironment environment;
    const KeptSignalHandlers handlers;
    const Orders& orders = board_.orders;
    std::vector<BoardDevice> wanted(orders.devices.begin(), orders.devices.begin() + orders.device_count);
    const auto names_cpu = [](const BoardDevice& device) { return is_cpu(device.id.data()); };
    const auto accelerators = static_cast<int>(std::ssize(wanted) - std::ranges::count_if(wanted, names_cpu));
    const std::ptrdiff_t cpu = std::ranges::find_if(wanted, names_cpu) - wanted.begin();
    const bool borrows = cpu_ == Cpu::programs_blas && std::erase_if(wanted, names_cpu) > 0;
    std::vector<kernels::Device> opened = open_(wanted);
    if (borrows) {
        opened.insert(opened.begin() + cpu,
                      {.info = {.id = cpu_id}, .processor = std::make_unique<ProgramProcessor>(blas_)});
    }
    machine_topology(Process::users); // Before anything else asks for it.
    const int cores = detect_cpu().usable_cores;
    return devices_.emplace(
        board_, std::move(opened),
        execute::Allowance{cores, default_threads(cores, accelerators), orders.device_memory_bytes});
}

std::vector<double> Offloader::shares_for(const BoardRule& rule, const Call& call) {
    const bool has_cpu = cpu_ == Cpu::opened || call.operation == Operation::gemm;
    std::vector<double> shares;
    for (const execute::Unit& unit : machine()) {
        shares.push_back(unit.processor && !has_cpu ? 0 : rule.shares.at(unit.index));
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    if (total == 0) {
        throw Unsuitable("the rule gives no accelerator a share");
    }
    if (call.operation == Operation::eigh || call.operation == Operation::svd) {
        // One device makes the whole call, and the others need not have the routine.
        std::vector<double> alone(shares.size());
        alone[std::ranges::max_element(shares) - shares.begin()] = 1;
        return alone;
    }
    std::ranges::transform(shares, shares.begin(), [total](double share) { return share / total; });
    return shares;
}

std::vector<double> Offloader::set_up(const BoardRule& rule, const Call& call, double& setup_s) {
    const SetupTime time(board_, setup_s);
    Devices& open = devices();
    std::vector<double> shares = shares_for(rule, call);
    for (execute::Unit& unit : open.machine) {
        if (unit.processor || shares[unit.index] == 0) {
            continue;
        }
        if (const auto [m, n, k] = call.shape; call.likeness().basis == Basis::gemm) {
            open.multiplier.prepare(unit, rule, {call.precision, m, n, k});
        } else {
            open.inspector.inspect(unit, call.operation, call.precision);
        }
    }
    return shares;
}

std::int64_t Offloader::compute(const BoardRule& rule, const Call& call, const std::vector<double>& shares) {
    Devices& open = devices();
    flops_done_.assign(shares.size(), 0);
    Workshop shop(open.machine, open.workspace, call.precision, shares, flops_done_,
                  std::bind_front(&Multiplier::multiply, &open.multiplier, std::cref(rule), shares,
                                  std::span(flops_done_)));
    return operate(shop, call);
}

} // namespace splitpoint::offload
