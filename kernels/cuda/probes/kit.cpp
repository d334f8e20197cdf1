#include "kernels/cuda/probes/kit.hpp"

#include "kernels/cuda/memory.hpp"
#include "kernels/cuda/probes/kernels.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace splitpoint::kernels::cuda::probes {
namespace {

std::byte* data_of(Buffer& buffer) {
    return static_cast<CudaBuffer&>(buffer).data();
}

struct Grid {
    std::int64_t blocks = 1;
    std::int64_t launches = 1;
};

class CudaProbes final : public AcceleratorProbes {
public:
    explicit CudaProbes(const Gpu& gpu)
        : gpu_(gpu), major_(attribute(cudaDevAttrComputeCapabilityMajor)),
          minor_(attribute(cudaDevAttrComputeCapabilityMinor)), stream_(gpu.make_stream()) {
        void* stamps = nullptr;
        check(cudaHostAlloc(&stamps, 2 * sizeof(Stamp), cudaHostAllocMapped), "cudaHostAlloc");
        stamps_.reset(static_cast<Stamp*>(stamps));
        check(cudaHostGetDevicePointer(&stamps_on_device_, stamps, 0), "cudaHostGetDevicePointer");

        admit(general_entries());
        admit(matrix_entries());
#ifdef SPLITPOINT_HOPPER_KERNELS
        if (major_ == 9 && minor_ == 0) {
            admit(hopper_entries());
        }
#endif
    }

    std::vector<ProbeVariant> variants(ProbeKernel kernel) override {
        if (kernel == ProbeKernel::driver_copy) {
            return {{"cudaMemcpy"}};
        }
        std::vector<ProbeVariant> found;
        for (const Entry& entry : entries_[kernel]) {
            found.push_back(entry.variant);
            found.back().output_bytes *= filling_blocks(entry);
        }
        return found;
    }

    ProbeTheory theory() override {
        // The memory moves data on both edges of its clock, which is given in kHz.
        return {.operations_per_cycle = nvidia_operations_per_cycle(major_, minor_, gpu_.multiprocessors),
                .memory_bytes_per_s = 2e3 * attribute(cudaDevAttrMemoryClockRate) *
                                      attribute(cudaDevAttrGlobalMemoryBusWidth) / 8,
                .l2_bytes = attribute(cudaDevAttrL2CacheSize),
                .lockstep_threads = attribute(cudaDevAttrWarpSize)};
    }

    std::optional<double> run(const ProbeCall& call, Buffer& input, Buffer& output) override {
        select(gpu_.card);
        Stamp* const stamps = stamps_.get();
        std::fill_n(stamps, 2, Stamp{});
        if (call.kernel == ProbeKernel::driver_copy) {
            for (std::int64_t round = 0; round < call.rounds; ++round) {
                check(cudaMemcpyAsync(data_of(output), data_of(input), call.input_bytes,
                                      cudaMemcpyDeviceToDevice, stream_.get()),
                      "cudaMemcpyAsync");
            }
        } else {
            launch(call, input, output);
        }
        wait();
        // The timer of older GPUs ticks once in a microsecond.
        constexpr std::uint64_t shortest_ns = 200'000;
        if (stamps[1].ns < stamps[0].ns + shortest_ns || stamps[1].cycles <= stamps[0].cycles) {
            return std::nullopt;
        }
        return 1e3 * static_cast<double>(stamps[1].cycles - stamps[0].cycles) /
               static_cast<double>(stamps[1].ns - stamps[0].ns);
    }

    bool copy_to_peer(Buffer& from, AcceleratorProbes& peer, Buffer& to, std::int64_t bytes) override {
        select(gpu_.card);
        const int other = static_cast<CudaProbes&>(peer).gpu_.card;
        if (!peers_.contains(other)) {
            int reachable = 0;
            check(cudaDeviceCanAccessPeer(&reachable, gpu_.card, other), "cudaDeviceCanAccessPeer");
            if (reachable == 0) {
                return false;
            }
            const cudaError_t status = cudaDeviceEnablePeerAccess(other, 0);
            static_cast<void>(cudaGetLastError());
            check(status == cudaErrorPeerAccessAlreadyEnabled ? cudaSuccess : status,
                  "cudaDeviceEnablePeerAccess");
            peers_.insert(other);
        }
        check(cudaMemcpyPeerAsync(data_of(to), other, data_of(from), gpu_.card, bytes, stream_.get()),
              "cudaMemcpyPeerAsync");
        wait();
        return true;
    }

private:
    int attribute(cudaDeviceAttr name) const {
        return attribute_of(gpu_.card, name);
    }

    void wait() {
        check(cudaStreamSynchronize(stream_.get()), "cudaStreamSynchronize");
    }

    /// What counts is the architecture that the loaded code was compiled for, which may be older than the
    /// GPU's.
    void admit(const std::vector<Entry>& entries) {
        for (const Entry& entry : entries) {
            cudaFuncAttributes compiled{};
            if (entry.least_architecture > 0) {
                check(cudaFuncGetAttributes(&compiled, entry.function), "cudaFuncGetAttributes");
            }
            if (compiled.ptxVersion >= entry.least_architecture) {
                entries_[entry.kernel].push_back(entry);
            }
        }
    }

    std::int64_t filling_blocks(const Entry& entry) const {
        return std::max(1, entry.blocks_per_multiprocessor * gpu_.multiprocessors);
    }

    Grid grid_of(const ProbeCall& call, const Entry& entry) const {
        switch (call.kernel) {
        case ProbeKernel::read: {
            const std::int64_t tiles =
                narrow<std::int32_t>(call.input_bytes / probing::tile_bytes * call.rounds);
            const std::int64_t span = probing::tiles_per_group(call.input_bytes);
            return {(tiles + span - 1) / span};
        }
        case ProbeKernel::copy:
            return {call.input_bytes / entry.input_bytes_per_block, call.rounds};
        case ProbeKernel::launch_waited:
        case ProbeKernel::launch_queued:
            return {1, call.rounds};
        default:
            return {filling_blocks(entry)};
        }
    }

    void launch(const ProbeCall& call, Buffer& input, Buffer& output) {
        const Entry& entry = entries_.at(call.kernel).at(call.variant);
        Arguments arguments{.input = data_of(input),
                            .output = data_of(output),
                            .stamps = static_cast<Stamp*>(stamps_on_device_),
                            .rounds = narrow<std::uint32_t>(call.rounds),
                            .words = narrow<std::uint32_t>(call.input_bytes / 4),
                            .span = probing::tiles_per_group(call.input_bytes),
                            .start = call.start,
                            .multiplier = probing::multiplier,
                            .increment = probing::increment};
        void* parameter = &arguments;
        const Grid grid = grid_of(call, entry);
        for (std::int64_t done = 0; done < grid.launches; ++done) {
            check(cudaLaunchKernel(entry.function, dim3(narrow<unsigned>(grid.blocks)), dim3(entry.threads),
                                   &parameter, 0, stream_.get()),
                  "launching a CUDA kernel");
            if (call.kernel == ProbeKernel::launch_waited) {
                wait();
            }
        }
    }

    Gpu gpu_;
    int major_;
    int minor_;
    Stream stream_;
    Handle<Stamp*, cudaFreeHost> stamps_;
    void* stamps_on_device_ = nullptr;
    std::map<ProbeKernel, std::vector<Entry>> entries_;
    std::set<int> peers_;
};

} // namespace

std::shared_ptr<AcceleratorProbes> make_kit(const Gpu& gpu) {
    return std::make_shared<CudaProbes>(gpu);
}

} // namespace splitpoint::kernels::cuda::probes
