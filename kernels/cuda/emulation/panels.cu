#include "kernels/cuda/emulation/kernels.hpp"

#include "kernels/cuda/launch.cuh"

// Neighbouring threads read neighbouring elements, whichever way a panel's lines run through memory.

namespace splitpoint::kernels::cuda::emulation {
namespace {

constexpr int surveyed_lines = 8;
constexpr int threads_per_line = 64;

template <int parts>
__global__ void __launch_bounds__(surveyed_lines* threads_per_line) survey(Panel panel, Line* copy) {
    __shared__ double squares[surveyed_lines][threads_per_line + 1];
    __shared__ double magnitudes[surveyed_lines][threads_per_line + 1];
    __shared__ int lowest_bits[surveyed_lines][threads_per_line + 1];
    const int thread = threadIdx.x;
    const bool along = panel.depth_stride == 1;
    const int own = along ? thread / threads_per_line : thread % surveyed_lines;
    const int first = along ? thread % threads_per_line : thread / surveyed_lines;
    const std::int64_t first_line = std::int64_t{blockIdx.x} * surveyed_lines;
    Line seen;
    if (first_line + own < panel.lines) {
#pragma unroll 8
        for (int position = first; position < static_cast<int>(panel.depth); position += threads_per_line) {
            seen.add<parts>(panel.at(first_line + own, position));
        }
    }
    squares[own][first] = seen.squares;
    magnitudes[own][first] = seen.magnitudes;
    lowest_bits[own][first] = seen.lowest_bit;
    __syncthreads();
    if (thread < surveyed_lines && first_line + thread < panel.lines) {
        Line line;
        for (int other = 0; other < threads_per_line; ++other) {
            line.add({squares[thread][other], magnitudes[thread][other], lowest_bits[thread][other]});
        }
        line.finish();
        panel.survey[first_line + thread] = copy[first_line + thread] = line;
    }
}

/// A block of threads takes a patch of the panel. Each warp then writes whole rows of it, 4 bytes to a
/// thread.
constexpr int patch_threads = 256;
constexpr int patch_warps = patch_threads / 32;
constexpr int patch_depth = 128;
constexpr int patch_numbers =
    32; ///< At one position: a real number of each line, or both parts of half as many.

template <int parts>
struct Patch {
    static constexpr int lines = patch_numbers / parts;
    static constexpr int lines_per_warp = lines / patch_warps;

    std::int64_t first_line;
    std::int64_t first_position;
    /// This thread's four positions in each of its warp's lines.
    std::uint64_t words[lines_per_warp][4][parts];

    /// `turn(element, scale, words)` makes each element's words, with `scale_of` its line.
    template <class ScaleOf, class Turn>
    __device__ Patch(const Panel& panel, ScaleOf scale_of, Turn turn) {
        __shared__ double scales[lines];
        __shared__ std::uint64_t turned[parts][lines][patch_depth + 1];
        const auto patches_per_line = static_cast<unsigned>(panel.pitch / patch_depth);
        first_line = std::int64_t{blockIdx.x / patches_per_line} * lines;
        first_position = std::int64_t{blockIdx.x % patches_per_line} * patch_depth;
        const int thread = threadIdx.x;
        if (thread < lines) {
            scales[thread] =
                first_line + thread < panel.lines ? scale_of(panel.survey[first_line + thread]) : 0;
        }
        const bool along = panel.depth_stride == 1;
        const auto line_of = [&](int step) {
            return along ? (step * patch_threads + thread) / patch_depth : thread % lines;
        };
        const auto position_of = [&](int step) {
            return along ? thread % patch_depth : (step * patch_threads + thread) / lines;
        };
        constexpr int steps = lines * patch_depth / patch_threads;
        double elements[steps][parts];
#pragma unroll
        for (int step = 0; step < steps; ++step) {
            const std::int64_t line = first_line + line_of(step);
            const std::int64_t position = first_position + position_of(step);
            for (int part = 0; part < parts; ++part) {
                elements[step][part] =
                    line < panel.lines && position < panel.depth ? panel.at(line, position)[part] : 0;
            }
        }
        __syncthreads();
#pragma unroll
        for (int step = 0; step < steps; ++step) {
            std::uint64_t made[parts] = {};
            turn(elements[step], scales[line_of(step)], made);
            for (int part = 0; part < parts; ++part) {
                turned[part][line_of(step)][position_of(step)] = made[part];
            }
        }
        __syncthreads();
        for (int line = 0; line < lines_per_warp; ++line) {
            for (int byte = 0; byte < 4; ++byte) {
                for (int part = 0; part < parts; ++part) {
                    words[line][byte][part] =
                        turned[part][thread / 32 * lines_per_warp + line][thread % 32 * 4 + byte];
                }
            }
        }
    }

    /// Writes the low byte of `byte_of(words)` for each of this thread's elements.
    template <class ByteOf>
    __device__ void write(const Panel& panel, std::int8_t* plane, ByteOf byte_of) const {
#pragma unroll
        for (int own = 0; own < lines_per_warp; ++own) {
            const std::int64_t line = first_line + threadIdx.x / 32 * lines_per_warp + own;
            const unsigned packed =
                __byte_perm(__byte_perm(byte_of(words[own][0]), byte_of(words[own][1]), 0x40),
                            __byte_perm(byte_of(words[own][2]), byte_of(words[own][3]), 0x40), 0x5410);
            if (line < panel.lines) {
                reinterpret_cast<unsigned*>(plane + line * panel.pitch + first_position)[threadIdx.x % 32] =
                    packed;
            }
        }
    }
};

template <int parts>
__global__ void __launch_bounds__(patch_threads) convert(Panel panel, Basis basis) {
    const double radius = basis.radius;
    const bool conjugated = panel.conjugated;
    const Patch<parts> patch(
        panel, [=](const Line& line) { return power_of_two(line.shift_for(radius)); },
        [=](const double* element, double scale, std::uint64_t* words) {
            for (int part = 0; part < parts; ++part) {
                words[part] = biased(element[part] * (part == 1 && conjugated ? -scale : scale));
            }
        });
    for (int index = 0; index < basis.count; ++index) {
        const Modulus modulus = basis.moduli[index];
#pragma unroll
        for (int plane = 0; plane < parts; ++plane) {
            patch.write(panel, panel.planes + (index * parts + plane) * panel.plane_bytes,
                        [&](const std::uint64_t* words) { return modulus.residue<parts>(words, plane); });
        }
    }
}

template <int parts>
__global__ void __launch_bounds__(patch_threads) outline(Panel panel) {
    const Patch<parts> patch(
        panel, [](const Line& line) { return line.outline_scale(); },
        [](const double* element, double scale, std::uint64_t* words) {
            words[0] = outline_of<parts>(element, scale);
        });
    patch.write(panel, panel.outline,
                [](const std::uint64_t* words) { return static_cast<unsigned>(words[0]); });
}

std::int64_t patches_of(const Panel& panel) {
    const int lines = patch_numbers / panel.parts;
    return (panel.lines + lines - 1) / lines * (panel.pitch / patch_depth);
}

} // namespace

cudaError_t launch_survey(const Panel& panel, Line* copy, cudaStream_t stream) {
    return launch(panel.parts == 1 ? survey<1> : survey<2>,
                  (panel.lines + surveyed_lines - 1) / surveyed_lines, surveyed_lines * threads_per_line, 0,
                  stream, panel, copy);
}

cudaError_t launch_conversion(const Panel& panel, const Basis& basis, cudaStream_t stream) {
    return launch(panel.parts == 1 ? convert<1> : convert<2>, patches_of(panel), patch_threads, 0, stream,
                  panel, basis);
}

cudaError_t launch_outline(const Panel& panel, cudaStream_t stream) {
    return launch(panel.parts == 1 ? outline<1> : outline<2>, patches_of(panel), patch_threads, 0, stream,
                  panel);
}

} // namespace splitpoint::kernels::cuda::emulation
