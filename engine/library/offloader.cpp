#include "engine/library/offloader.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/library/guest.hpp"
#include "engine/ops/gemm/planner/partition.hpp"
#include "engine/runtime/detect/detect.hpp"
#include "engine/runtime/detect/topology.hpp"

#include <complex>
#include <utility>

namespace splitpoint::offload {
namespace {

/// Fresh pages cost more than the copy into them, so a sum up to this size is kept for the next product.
constexpr std::int64_t most_kept_bytes = std::int64_t{1} << 30;
constexpr double least_cpu_weight = 0.01;
constexpr double tolerated_imbalance = 1.25;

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

/// C = sum + beta C
template <class T>
void add_rows(const Call& call, const std::byte* sum, schedule::Range rows) {
    const auto beta = call.beta.as<T>();
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        const T* from = reinterpret_cast<const T*>(sum) + row * call.shape.n;
        T* to = reinterpret_cast<T*>(call.c.data) + row * call.c.stride;
        std::transform(from, from + call.shape.n, to, to,
                       [beta](T term, T old) { return term + beta * old; });
    }
}

auto row_adder(Precision precision) {
    const bool is_double = real_precision(precision) == Precision::f64;
    if (is_complex(precision)) {
        return is_double ? add_rows<std::complex<double>> : add_rows<std::complex<float>>;
    }
    return is_double ? add_rows<double> : add_rows<float>;
}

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

} // namespace

execute::Machine& Offloader::machine() {
    if (!machine_) {
        open_devices();
    }
    return *machine_;
}

Reply Offloader::perform(const BoardRule& rule, const Call& call) {
    if (call.operation != Operation::gemm || !call.a.row_major || !call.b.row_major || !call.c.row_major) {
        return {Fate::uncovered};
    }
    const bool conjugates = is_complex(call.precision);
    kernels::Gemm product{call.precision,        call.shape.m,          call.shape.n, call.shape.k,
                          call.op_a != Op::none, call.op_b != Op::none, call.alpha,   call.beta};
    product.conjugate_a = conjugates && call.op_a == Op::conjugate;
    product.conjugate_b = conjugates && call.op_b == Op::conjugate;
    kernels::HostOperands host{
        {call.a.data, call.a.stride}, {call.b.data, call.b.stride}, {call.c.data, call.c.stride}};
    setup_s_ = 0;
    blas_ = call.blas;
    try {
        set_up(rule, product);
        // A device that fails half-way must not have changed a C that is still needed.
        if (product.beta != 0) {
            if (!reserve_sum(product.m * product.n * kernels::element_bytes(product.precision))) {
                board_.no_memory.say(
                    "a product with beta other than 0 needs memory for a second C, and has none");
                return {Fate::no_memory};
            }
            product.beta = 0;
            host.c = {sum_->data(), product.n};
        }
        compute(rule, product, host);
    } catch (const std::exception& error) {
        board_.failure.say(printable(error.what()).c_str());
        sum_.reset();
        machine_.reset();
        return {Fate::device_failed};
    }
    if (call.beta != 0) {
        const auto add = row_adder(product.precision);
        machine_->helpers().share_out(product.m, [&](schedule::Range rows) { add(call, host.c.data, rows); });
        if (sum_->bytes() > most_kept_bytes) {
            sum_.reset();
        }
    }
    return {.setup_s = setup_s_};
}

void Offloader::set_up(const BoardRule& rule, const kernels::Gemm& product) {
    const SetupTime time(board_, setup_s_);
    if (!machine_) {
        open_devices();
    }
    for (std::size_t device = 0; device < machine_->size(); ++device) {
        if (device != cpu_ && rule.shares[device] > 0) {
            prepare((*machine_)[device], rule, product);
        }
    }
}

void Offloader::open_devices() {
    const KeptEnvironment environment;
    const KeptSignalHandlers handlers;
    const Orders& orders = board_.orders;
    std::vector<BoardDevice> wanted(orders.devices.begin(), orders.devices.begin() + orders.device_count);
    const auto names_cpu = [](const BoardDevice& device) { return is_cpu(device.id.data()); };
    if (const auto cpu = std::ranges::find_if(wanted, names_cpu);
        cpu != wanted.end() && cpu_kind_ == Cpu::programs_blas) {
        cpu_ = cpu - wanted.begin();
        wanted.erase(cpu);
    }
    std::vector<kernels::Device> devices = open_(wanted);
    if (cpu_) {
        devices.insert(devices.begin() + static_cast<std::ptrdiff_t>(*cpu_),
                       {.info = {.id = cpu_id}, .processor = std::make_unique<ProgramProcessor>(blas_)});
    }
    machine_topology(Process::users); // Before anything else asks for it.
    const int cores = detect_cpu().usable_cores;
    const int accelerators = static_cast<int>(wanted.size());
    machine_.emplace(std::move(devices), execute::Allowance{cores, default_threads(cores, accelerators),
                                                            orders.device_memory_bytes});
}

ops::gemm::Product Offloader::product_for(const execute::Unit& unit, const BoardRule& rule,
                                          const kernels::Gemm& call,
                                          const kernels::HostOperands& host) const {
    if (!rule.emulates || unit.processor || native_only_.contains(unit.index)) {
        return {call, host};
    }
    return {call, host, ops::gemm::Emulation{rule.accuracy, !board_.orders.fixed_shares}};
}

void Offloader::prepare(execute::Unit& unit, const BoardRule& rule, const kernels::Gemm& call) {
    const ops::gemm::Product product = product_for(unit, rule, call, {});
    try {
        advisor_.prepare(unit, product);
    } catch (const Unsuitable& lack) {
        if (!product.emulation) {
            throw;
        }
        advisor_.prepare(unit, {call});
        native_only_.insert(unit.index);
        board_.no_emulation.say(printable(lack.what()).c_str(), "native arithmetic there");
    }
}

bool Offloader::reserve_sum(std::int64_t bytes) {
    if (sum_ && bytes <= sum_->bytes()) {
        return true;
    }
    sum_.reset();
    if (bytes > available_memory_bytes() / 2) {
        return false;
    }
    sum_.emplace(*machine_, bytes, false);
    return true;
}

void Offloader::compute(const BoardRule& rule, const kernels::Gemm& product,
                        const kernels::HostOperands& host) {
    std::vector<double> shares(rule.shares.begin(), rule.shares.begin() + machine_->size());
    if (cpu_) {
        shares[*cpu_] *= cpu_weights_.try_emplace(&rule, 1).first->second;
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    std::ranges::transform(shares, shares.begin(), [total](double share) { return share / total; });

    const std::vector<schedule::Region> regions =
        ops::gemm::divide_result(product.m, product.n, shares, cpu_);
    std::vector<std::unique_ptr<execute::Part>> parts(regions.size());
    for (execute::Unit& unit : *machine_) {
        if (const schedule::Region& region = regions[unit.index]; region.area() > 0) {
            const ops::gemm::Product whole = product_for(unit, rule, product, host);
            parts[unit.index] =
                unit.processor ? processor_part(unit, whole, 1, region)
                               : accelerator_part(unit, whole, advisor_.assign(unit, whole, region), region);
        }
    }
    const execute::Execution execution = execute::launch(*machine_, parts, execute::Purpose::sample);
    count_emulated(rule, product, execution);
    rebalance(rule, execution);
}

void Offloader::count_emulated(const BoardRule& rule, const kernels::Gemm& product,
                               const execute::Execution& execution) {
    Point point;
    point.work = execution.work;
    if (const auto emulated = emulated_in(point); emulated && emulated->fraction > 0) {
        board_.emulated.add(emulated->fraction * schedule::flops_of(product));
        board_.emulated_accuracy = std::max(board_.emulated_accuracy.load(), rule.accuracy);
    }
}

/// The share was measured with our OpenBLAS, and the program's BLAS may be many times slower.
void Offloader::rebalance(const BoardRule& rule, const execute::Execution& execution) {
    if (!cpu_ || board_.orders.fixed_shares || execution.work[*cpu_].share == 0) {
        return;
    }
    double others_s = 0;
    for (std::size_t device = 0; device < execution.work.size(); ++device) {
        others_s = device == cpu_ ? others_s : std::max(others_s, execution.work[device].finish_s);
    }
    const double lateness = execution.work[*cpu_].finish_s / others_s;
    if (others_s > 0 && (lateness > tolerated_imbalance || lateness < 1 / tolerated_imbalance)) {
        double& weight = cpu_weights_[&rule];
        weight = std::clamp(weight / lateness, least_cpu_weight, 1.0);
    }
}

} // namespace splitpoint::offload
