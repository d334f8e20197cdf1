#include "kernels/cuda/emulation/kit.hpp"

#include "kernels/cuda/emulation/products.hpp"
#include "kernels/cuda/emulation/vendor.hpp"
#include "kernels/cuda/memory.hpp"
#include "kernels/cuda/queue.hpp"
#include "kernels/shared/emulation/emulator.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

namespace splitpoint::kernels::cuda::emulation {
namespace {

/// Pinned memory that kernels write to. A copy would wait behind the download of a whole tile.
template <class T>
class Mailbox {
public:
    /// What it held may be lost.
    T* with_room_for(std::int64_t count) {
        if (count > count_) {
            void* data = nullptr;
            check(cudaHostAlloc(&data, count * sizeof(T), cudaHostAllocMapped | cudaHostAllocPortable),
                  "cudaHostAlloc");
            memory_.reset(data);
            count_ = count;
        }
        return static_cast<T*>(memory_.get());
    }

private:
    Handle<void*, cudaFreeHost> memory_;
    std::int64_t count_ = 0;
};

bool has_integer_matrix_units(int card) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, card), "cudaGetDeviceProperties");
    const int capability = 10 * properties.major + properties.minor;
    // The small Turing chips have none, and only their names tell.
    const auto is_named = [&](std::string_view part) {
        return std::string_view(properties.name).find(part) != std::string_view::npos;
    };
    constexpr std::array small_turings{"GTX", " MX", " T400", " T5", " T600", " T1000", " T1200", " T2000"};
    return capability > 75 || (capability >= 72 && std::ranges::none_of(small_turings, is_named));
}

class CudaEmulation final : public AcceleratorEmulation, private Steps {
public:
    explicit CudaEmulation(Gpu gpu) : gpu_(std::move(gpu)), has_units_(has_integer_matrix_units(gpu_.card)) {}

    std::string obstacle(EmulationStep step) override {
        if (!has_units_) {
            return "emulation needs int8 matrix units, which this card lacks; RTX cards, the T4 and later "
                   "ones have them";
        }
        if (gpu_.breaks_clusters) {
            return "cuBLAS's int8 kernels need neighbouring multiprocessors; make every slice a multiple of "
                   "8, and leave some over";
        }
        return step == EmulationStep::vendor ? VendorEmulation::obstacle(gpu_.card) : "";
    }

    std::int64_t scratch_bytes(const EmulatedCall& call) override {
        return call.step == EmulationStep::vendor ? VendorEmulation::scratch_bytes(call.product)
                                                  : call.rooms.bytes();
    }

    int enqueue(Queue& queue, const EmulatedCall& call, const DeviceOperands& operands) override {
        select(gpu_.card);
        if (call.step == EmulationStep::vendor) {
            vendors_.try_emplace(&queue, gpu_, queue).first->second.enqueue(call.product, operands);
            return 0;
        }
        queue_ = &queue;
        const HostMatrix c{address(operands.c, element_bytes(call.product.precision)), operands.c.stride};
        return emulator_.run(*this, call, c, address({operands.scratch}, 1));
    }

private:
    struct Survey {
        Mailbox<Line> lines;
        std::unique_ptr<Event> done;
    };

    cudaStream_t stream() const { return stream_of(*queue_); }

    void survey(int room, const Panel& panel) override {
        Survey& survey = surveys_[room];
        if (!survey.done) {
            survey.done = create_event(gpu_.card, false);
        }
        check(launch_survey(panel, survey.lines.with_room_for(panel.lines), stream()), "launching a survey");
        queue_->record(*survey.done);
    }

    const Line* await_survey(int room, const Panel& panel) override {
        Survey& survey = surveys_.at(room);
        survey.done->wait();
        return survey.lines.with_room_for(panel.lines);
    }

    void convert(const Panel& panel, const Basis& basis) override {
        check(launch_conversion(panel, basis, stream()), "launching a conversion");
    }

    void outline(const Panel& panel) override {
        check(launch_outline(panel, stream()), "launching an outline");
    }

    void multiply(const Products& products) override { sums_ = multiply_planes(gpu_, *queue_, products); }

    double least_cosine(const Tile& tile) override {
        float* const cosines = cosines_.with_room_for(cosine_count);
        check(launch_least_cosines(tile, cosines, stream()), "launching a search for the least cosine");
        queue_->finish();
        return *std::min_element(cosines, cosines + cosine_count);
    }

    void rebuild(const Tile& tile, const Basis& basis) override {
        check(launch_rebuilding(tile, basis, sums_, stream()), "launching the rebuilding of a tile");
    }

    Gpu gpu_;
    bool has_units_;
    Queue* queue_ = nullptr;  ///< That of the call in progress.
    Sums sums_ = Sums::words; ///< Of the latest products.
    Emulator emulator_;
    std::map<int, Survey> surveys_; ///< By room.
    Mailbox<float> cosines_;
    std::map<Queue*, VendorEmulation> vendors_;
};

} // namespace

std::shared_ptr<AcceleratorEmulation> make_kit(const Gpu& gpu) {
    return std::make_shared<CudaEmulation>(gpu);
}

} // namespace splitpoint::kernels::cuda::emulation
