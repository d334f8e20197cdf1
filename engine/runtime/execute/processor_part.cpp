#include "engine/runtime/execute/clock.hpp"
#include "engine/runtime/execute/parts.hpp"

#include <fmt/core.h>

#include <cstring>

namespace splitpoint::execute {
namespace {

using kernels::Axis;
using kernels::DenseCall;
using schedule::Range;
using schedule::Task;

/// Below these, waking threads takes longer than the work.
constexpr double least_spread_flops = 2e6;
constexpr std::int64_t least_spread_elements = 1 << 16;
/// A threaded BLAS gains little on a smaller product.
constexpr double large_product_flops = 3e7;

std::string refusal_of(const kernels::IllConditioned& matrix) {
    // Rounding leaves a defective matrix eigenvectors that are about this close, or closer.
    const bool defective = matrix.condition > 1e15;
    return fmt::format(
        "matrix {} (counting from 0) is {}, so its closed form cannot be trusted; use stepping or squaring",
        matrix.unit,
        defective
            ? "defective: it lacks a full set of eigenvectors"
            : fmt::format("ill-conditioned or defective: its eigenvectors have the condition number {:.1e}",
                          matrix.condition));
}

class ProcessorPart final : public Part {
public:
    ProcessorPart(Unit& unit, std::shared_ptr<Job> job, int threads)
        : unit_(unit), processor_(*unit.processor), job_(std::move(job)), threads_(threads) {
        std::ranges::copy(job_->host(), stores_.begin());
    }

    void arm(Purpose purpose) override {
        purpose_ = purpose;
        job_->restart(unit_.index);
        refused_.reset();
        const schedule::Schedule& schedule = job_->schedule();
        const std::int64_t bytes = schedule.loads.at(unit_.index).memory.bytes[schedule::Footprint::scratch];
        if (bytes > 0) {
            stores_.back() = unit_.machine.host_scratch(bytes);
            if (purpose == Purpose::check) {
                std::memset(stores_.back().data(), 0xFF, bytes);
            }
        }
        prepare(schedule.largest_call.value_or(Task{.command = DenseCall{}}));
    }

    void run(double start_s, const std::function<void()>& launched) override {
        launched();
        try {
            int index = 0;
            do {
                for (const schedule::Graph& graph = job_->graph(); index < graph.size(); ++index) {
                    if (graph[index].device != unit_.index) {
                        continue;
                    }
                    if (!std::ranges::all_of(graph.waits(index),
                                             [&](int task) { return job_->await(task); })) {
                        return;
                    }
                    const auto time = [&] { return purpose_ == Purpose::trace ? now_s() : 0; };
                    job_->records[index].start_s = time();
                    job_->records[index].moduli = perform(graph[index]);
                    job_->records[index].end_s = time();
                    job_->post(index);
                }
            } while (job_->claim(start_s));
        } catch (...) {
            job_->abandon();
            throw;
        }
    }

    DeviceWork report(std::vector<Span>& spans) override {
        if (refused_) {
            throw Unsuitable(refusal_of(*refused_));
        }
        DeviceWork work = work_of(*job_, unit_.index, purpose_, spans);
        work.threads = threads_;
        if (const auto& call = job_->schedule().largest_call;
            call && std::holds_alternative<kernels::Gemm>(call->command)) {
            work.computes_in = processor_.computes_in(work.computes_in);
        }
        return work;
    }

private:
    /// Readies kernels, threads and working memory for calls like this one.
    void prepare(const Task& task) {
        blas_threads_ = 0;
        if (const auto* kernel = std::get_if<schedule::StreamKernel>(&task.command)) {
            unit_.processor_streaming().prepare(kernel->call, threads_);
        } else if (const auto* product = std::get_if<kernels::Gemm>(&task.command)) {
            use_blas_threads(threads_);
            processor_.prepare(*product);
        } else if (std::holds_alternative<kernels::EmulatedCall>(task.command)) {
            use_blas_threads(threads_);
            unit_.processor_emulation().set_threads(threads_);
        } else {
            dense_ = dense_ ? dense_ : processor_.make_dense();
            require_kit(dense_, unit_.info.id);
            use_blas_threads(is_spread(task) ? 1 : threads_);
        }
    }

    kernels::HostMatrix in_host(const schedule::Access& access, Precision precision) const {
        if (access.store == schedule::no_store) {
            return {};
        }
        return {stores_.at(access.store).data() + access.offset * element_bytes(precision), access.stride};
    }

    kernels::HostOperands operands_of(const Task& task, Precision precision) const {
        return {in_host(task.a, precision), in_host(task.b, precision), in_host(task.c, precision)};
    }

    /// Returns the moduli of an emulated multiplication, and 0 for anything else.
    int perform(const Task& task) {
        if (const auto* product = std::get_if<kernels::Gemm>(&task.command)) {
            processor_.gemm(*product, operands_of(task, product->precision));
        } else if (const auto* emulated = std::get_if<kernels::EmulatedCall>(&task.command)) {
            const kernels::HostOperands operands = operands_of(task, emulated->product.precision);
            const int moduli = unit_.processor_emulation().run(*emulated, operands, stores_.back().data());
            if (moduli == 0 && !emulated->surveys()) {
                processor_.gemm(emulated->product, operands);
            }
            return moduli;
        } else if (const auto* kernel = std::get_if<schedule::StreamKernel>(&task.command)) {
            const kernels::StreamCall& call = kernel->call;
            const auto data = [&](const schedule::Access& access) {
                return in_host(access, call.precision).data;
            };
            if (const auto refused =
                    unit_.processor_streaming().run(call, {data(task.a), data(task.b), data(task.c)})) {
                refused_ = {task.c.offset / call.order + refused->unit, refused->condition};
            }
        } else {
            perform_dense(task);
        }
        return 0;
    }

    /// Whether a batch is divided among the threads, where otherwise each product would be.
    bool is_spread(const Task& task) const {
        const std::int64_t batch = std::get<DenseCall>(task.command).batch;
        return threads_ > 1 && batch > 1 && task.amount() > least_spread_flops &&
               (batch >= std::int64_t{4} * threads_ || task.amount() / batch < large_product_flops);
    }

    void use_blas_threads(int threads) {
        if (threads != blas_threads_) {
            processor_.set_threads(threads);
            blas_threads_ = threads;
        }
    }

    void perform_dense(const Task& task) {
        const auto matrix = [&](const schedule::Access& access) {
            return kernels::DeviceMatrix{access.store == schedule::no_store ? nullptr
                                                                            : &stores_.at(access.store),
                                         access.offset, access.stride};
        };
        const auto& call = std::get<DenseCall>(task.command);
        const kernels::DeviceOperands operands{matrix(task.a), matrix(task.b), matrix(task.c)};
        if (call.routine == kernels::Routine::permute) {
            permute(call, operands);
        } else if (is_spread(task)) {
            use_blas_threads(1);
            spread(call.batch, 1, [&](Range members) {
                DenseCall part = call;
                part.batch = members.size();
                dense_->run(part, call.member(operands, members.begin));
            });
        } else {
            use_blas_threads(threads_);
            dense_->run(call, operands);
        }
    }

    void permute(DenseCall call, const kernels::DeviceOperands& operands) {
        call.axes = kernels::simplified(call.axes);
        std::int64_t elements = 1;
        for (const Axis& axis : call.axes) {
            elements *= axis.extent;
        }
        if (threads_ == 1 || elements < least_spread_elements) {
            dense_->run(call, operands);
            return;
        }
        // Pieces of an axis that is contiguous on either side must still fill cache lines.
        const auto grain = [](const Axis& axis) { return std::min(axis.from, axis.to) == 1 ? 32 : 1; };
        const auto cut = std::ranges::max_element(
            call.axes, {}, [&](const Axis& axis) { return axis.extent / grain(axis); });
        spread(cut->extent, grain(*cut), [&](Range indices) {
            DenseCall part = call;
            part.axes[cut - call.axes.begin()].extent = indices.size();
            kernels::DeviceOperands moved = operands;
            moved.a.offset += indices.begin * cut->from;
            moved.c.offset += indices.begin * cut->to;
            dense_->run(part, moved);
        });
    }

    /// Pieces are claimed one by one, so a thread that shares its core holds nobody up for long.
    void spread(std::int64_t count, std::int64_t grain, const std::function<void(Range)>& work) {
        const std::int64_t piece =
            schedule::round_up(schedule::ceil_div(count, std::int64_t{8} * threads_), grain);
        std::atomic<std::int64_t> next = 0;
        unit_.machine.helpers().run([&](std::size_t thread) {
            while (std::cmp_less(thread, threads_)) {
                const Range claimed = Range{next.fetch_add(piece), count}.first(piece);
                if (claimed.empty()) {
                    break;
                }
                work(claimed);
            }
        });
    }

    Unit& unit_;
    kernels::Processor& processor_;
    std::shared_ptr<Job> job_;
    int threads_;
    std::array<kernels::HostBuffer, schedule::scratch_store + 1> stores_;
    std::shared_ptr<kernels::ProcessorDense> dense_;
    Purpose purpose_ = Purpose::sample;
    int blas_threads_ = 0;
    std::optional<kernels::IllConditioned> refused_;
};

} // namespace

std::unique_ptr<Part> make_processor_part(Unit& unit, std::shared_ptr<Job> job, int threads) {
    return std::make_unique<ProcessorPart>(unit, std::move(job), threads);
}

} // namespace splitpoint::execute
