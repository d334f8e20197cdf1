#include "engine/workloads/gemm/projection.hpp"

#include "kernels/api/elements.hpp"

#include <array>

namespace splitpoint::workloads::gemm {
namespace {

/// Kahan sums side by side, so that the compiler can use vector instructions.
template <std::size_t width>
struct Sums {
    std::array<double, width> total{};
    std::array<double, width> excess{};
    std::array<double, width> magnitude{};

    void add(std::size_t lane, double term, double term_magnitude) {
        const double corrected = term - excess[lane];
        const double sum = total[lane] + corrected;
        excess[lane] = (sum - total[lane]) - corrected;
        total[lane] = sum;
        magnitude[lane] += term_magnitude;
    }
};

template <class T>
void project_rows(const T* matrix, std::int64_t stride, schedule::Range rows, const Projection& by,
                  Projection& out) {
    constexpr std::size_t lanes = 16;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        const T* elements = matrix + row * stride;
        Sums<lanes> sums;
        for (std::size_t first = 0; first < by.values.size(); first += lanes) {
            for (std::size_t lane = 0; lane < std::min(lanes, by.values.size() - first); ++lane) {
                const auto element = static_cast<double>(elements[first + lane]);
                sums.add(lane, element * by.values[first + lane],
                         std::abs(element) * by.magnitudes[first + lane]);
            }
        }
        for (std::size_t lane = 1; lane < lanes; ++lane) {
            sums.add(0, sums.total[lane], sums.magnitude[lane]);
        }
        out.values[row] = sums.total[0];
        out.magnitudes[row] = sums.magnitude[0];
    }
}

template <class T>
void project_columns(const T* matrix, std::int64_t stride, schedule::Range columns, const Projection& by,
                     Projection& out) {
    constexpr std::int64_t lanes = 256;
    for (; !columns.empty(); columns.begin += lanes) {
        const std::int64_t width = columns.first(lanes).size();
        Sums<lanes> sums;
        for (std::int64_t row = 0; row < std::ssize(by.values); ++row) {
            const T* elements = matrix + row * stride + columns.begin;
            for (std::int64_t lane = 0; lane < width; ++lane) {
                const auto element = static_cast<double>(elements[lane]);
                sums.add(lane, element * by.values[row], std::abs(element) * by.magnitudes[row]);
            }
        }
        std::copy_n(sums.total.begin(), width, out.values.begin() + columns.begin);
        std::copy_n(sums.magnitude.begin(), width, out.magnitudes.begin() + columns.begin);
    }
}

} // namespace

Projection project(kernels::HostMatrix matrix, kernels::Precision precision, bool transposed,
                   std::int64_t rows, const Projection& by, execute::Crew& crew) {
    Projection out{std::vector<double>(rows), std::vector<double>(rows)};
    kernels::with_element_type(precision, [&]<class T>(T) {
        crew.share_out(rows, [&](schedule::Range part) {
            (transposed ? project_columns<T> : project_rows<T>)(reinterpret_cast<const T*>(matrix.data),
                                                                matrix.stride, part, by, out);
        });
    });
    return out;
}

} // namespace splitpoint::workloads::gemm
