#include "kernels/cpu/streaming/kit.hpp"

#include "kernels/cpu/streaming/by_blas.hpp"
#include "kernels/cpu/streaming/closed_form.hpp"
#include "kernels/cpu/streaming/simd.hpp"
#include "kernels/cpu/team.hpp"

#include <algorithm>
#include <mutex>

namespace splitpoint::kernels::cpu::streaming {
namespace {

/// A larger result would leave the caches anyway.
constexpr std::int64_t most_cached_bytes = 16 << 20;
/// Less is done before another thread could have begun.
constexpr std::int64_t least_task_operations = 20'000;
/// So that a thread which is held up delays little.
constexpr std::int64_t tasks_per_thread = 16;

class SimdKit final : public ProcessorStreaming {
public:
    explicit SimdKit(Processor& processor) : processor_(processor) {}

    void prepare(const StreamCall& call, int threads) override {
        const bool blas_has_threads = call.operation == Operation::gemv;
        processor_.set_threads(blas_has_threads ? threads : 1);
        if (call.baseline && call.operation == Operation::stepping && !transposes_) {
            transposes_ = transposing_pays(call);
        }
        team_.muster(blas_has_threads ? 1 : threads);
    }

    std::optional<IllConditioned> run(const StreamCall& call, const StreamOperands& operands) override {
        if (call.operation == Operation::gemv) {
            run_blas(call, operands, false);
            return std::nullopt;
        }
        const std::int64_t each = units_per_task(call);
        const std::int64_t order = std::max<std::int64_t>(call.order, 1);
        const std::int64_t vector_bytes = order * element_bytes(call.precision);
        const bool past_caches = call.count * vector_bytes > most_cached_bytes;
        refused_.reset();
        team_.run((call.count - 1) / each + 1, [&](std::int64_t task) {
            const std::int64_t first = task * each;
            StreamCall part = call;
            part.count = std::min(each, call.count - first);
            part.skipped = (call.skipped + first) % call.vectors;
            const StreamOperands own{operands.a +
                                         (call.skipped + first) / call.vectors * order * vector_bytes,
                                     operands.b + first * vector_bytes, operands.c + first * vector_bytes};
            if (call.baseline) {
                run_blas(part, own, transposes_.value_or(false));
            } else if (call.operation != Operation::eigen) {
                run_simd(part, own, past_caches);
            } else if (const auto refused = run_closed_form(part, own)) {
                note({first + refused->unit, refused->condition});
            }
        });
        return refused_;
    }

private:
    std::int64_t units_per_task(const StreamCall& call) const {
        const std::int64_t operations =
            std::max<std::int64_t>(call.order * call.order, 1) * std::clamp<std::int64_t>(call.steps, 1, 100);
        const std::int64_t units =
            std::max(call.count / (tasks_per_thread * team_.size()), least_task_operations / operations);
        // Whole cache lines, or whole SIMD registers of chains.
        std::int64_t multiple = 64;
        if (call.steps > 0) {
            multiple = call.baseline || call.operation == Operation::eigen ? 1 : simd_lanes(call.precision);
        }
        return std::max<std::int64_t>(units / multiple, 1) * multiple;
    }

    void note(const IllConditioned& refused) {
        const std::scoped_lock lock(mutex_);
        if (!refused_ || refused.unit < refused_->unit) {
            refused_ = refused;
        }
    }

    Processor& processor_;
    std::optional<bool> transposes_;
    std::mutex mutex_;
    std::optional<IllConditioned> refused_;
    Team team_;
};

} // namespace

std::shared_ptr<ProcessorStreaming> make_kit(Processor& processor) {
    return std::make_shared<SimdKit>(processor);
}

} // namespace splitpoint::kernels::cpu::streaming
