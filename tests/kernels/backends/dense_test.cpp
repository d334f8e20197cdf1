#include "tests/kernels/backends/devices.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/gpu/plain_matrix.hpp"
#include "tests/support/gpu/reference_dense.hpp"
#include "tests/support/suite.hpp"

#include <cstring>

namespace splitpoint::testing {
namespace {

using kernels::DenseCall;
using kernels::Precision;
using kernels::Routine;

/// The operands of one call, each at an offset and with a padded stride, in random numbers.
struct DenseOperands {
    static constexpr std::int64_t offset = 4;

    DenseOperands(const DenseCall& given, Dice& dice) : call(given), extents(extents_of(given)) {
        const Precision precision = call.sizes.precision;
        for (std::size_t index = 0; index < extents.size(); ++index) {
            const auto [lines, length, element] = extents[index];
            memory[index].resize((offset + lines * stride(index) + 1) * std::max<std::int64_t>(element, 4));
            if (is_record(index)) {
                for (std::int64_t row = 0; row < length; ++row) {
                    reinterpret_cast<std::int32_t*>(host(index).data)[row] = dice.between(1, call.sizes.m);
                }
                continue;
            }
            // A heavy diagonal, for the triangles that are divided by.
            const bool divides = index == (call.routine == Routine::solve      ? 0
                                           : call.routine == Routine::cholesky ? 2
                                                                               : 3);
            PlainMatrix values(stride(index), lines);
            for (std::int64_t column = 0; column < lines; ++column) {
                for (std::int64_t row = 0; row < values.rows; ++row) {
                    const Number value(dice.fraction() - 0.5, dice.fraction() - 0.5);
                    values(row, column) = !divides        ? value
                                          : row == column ? 2 + value.real()
                                                          : value / (1.0 * lines);
                }
            }
            values.store(precision, host(index));
        }
    }

    bool is_record(std::size_t index) const {
        return index == 0 ? call.routine == Routine::swap_rows
                          : index == 1 && (call.routine == Routine::lu || call.routine == Routine::cholesky);
    }
    std::int64_t stride(std::size_t index) const { return extents[index].length + 3; }
    kernels::HostMatrix host(std::size_t index) {
        return {memory[index].data() + offset * extents[index].element_bytes, stride(index)};
    }

    /// With its padding.
    PlainMatrix matrix(std::size_t index) {
        return PlainMatrix::load(call.sizes.precision, host(index), stride(index), extents[index].lines);
    }

    DenseCall call;
    std::array<Extent, 3> extents;
    std::array<std::vector<std::byte>, 3> memory;
};

bool are_close(Precision precision, const PlainMatrix& one, const PlainMatrix& other) {
    const double tolerance = real_precision(precision) == Precision::f64 ? 1e-11 : 2e-3;
    for (std::int64_t column = 0; column < one.columns; ++column) {
        for (std::int64_t row = 0; row < one.rows; ++row) {
            if (!(std::abs(one(row, column) - other(row, column)) <=
                  tolerance * (1 + std::abs(one(row, column))))) {
                return false;
            }
        }
    }
    return true;
}

} // namespace

/// Every back end's dense routines, in all four types and every form, against the serial reference.
class DenseKitTest : public QObject {
    Q_OBJECT

    kernels::Backends backends_;
    kernels::Device device_;
    std::unique_ptr<kernels::Queue> queue_;
    std::shared_ptr<kernels::AcceleratorDense> kit_;
    Dice dice_{1};

    void run_on_device(DenseOperands& given) {
        std::array<std::unique_ptr<kernels::Buffer>, 3> buffers;
        std::vector<kernels::Copy> copies;
        for (std::size_t index = 0; index < buffers.size(); ++index) {
            std::vector<std::byte>& memory = given.memory[index];
            const std::int64_t bytes = std::ssize(memory);
            buffers[index] = device_.processor ? std::make_unique<kernels::HostBuffer>(memory.data(), bytes)
                                               : device_.accelerator->allocate(bytes);
            copies.push_back({{memory.data(), bytes}, {buffers[index].get(), 0, bytes}, 1, bytes, 1});
        }
        const auto matrix = [&](std::size_t index) {
            return kernels::DeviceMatrix{buffers[index].get(), DenseOperands::offset, given.stride(index)};
        };
        kernels::DeviceOperands operands{matrix(0), matrix(1), matrix(2)};
        if (device_.processor) {
            device_.processor->make_dense()->run(given.call, operands);
            return;
        }
        const auto scratch = device_.accelerator->allocate(
            std::max<std::int64_t>(kit_->scratch_bytes(given.call, operands), 4));
        operands.scratch = scratch.get();
        std::ranges::for_each(copies, [&](const kernels::Copy& copy) { queue_->upload(copy); });
        kit_->enqueue(*queue_, given.call, operands);
        std::ranges::for_each(copies, [&](const kernels::Copy& copy) { queue_->download(copy); });
        queue_->finish();
    }

    using Comparison = std::function<bool(DenseOperands& got, DenseOperands& expected)>;

    static bool same_matrix(DenseOperands& got, DenseOperands& expected) {
        return are_close(got.call.sizes.precision, expected.matrix(2), got.matrix(2));
    }

    /// The types in which the device differs from the reference, as their numbers.
    QString faults_of(const DenseCall& call, const Comparison& agree = same_matrix) {
        QString faults;
        for (const Precision precision : {Precision::f64, Precision::f32, Precision::c128, Precision::c64}) {
            if (device_.info.unsupported.contains(precision)) {
                continue;
            }
            DenseCall typed = call;
            typed.sizes.precision = precision;
            if (!is_complex(precision) || call.form.hermitian) {
                typed.sizes.alpha.imaginary = typed.sizes.beta.imaginary = 0;
            }
            DenseOperands got(typed, dice_);
            DenseOperands expected = got;
            reference_dense(typed, {expected.host(0), expected.host(1), expected.host(2)});
            run_on_device(got);
            faults += agree(got, expected) ? "" : QString("precision %1; ").arg(static_cast<int>(precision));
        }
        return faults;
    }

    static std::int32_t status_of(DenseOperands& operands) {
        std::int32_t status = 0;
        std::memcpy(&status,
                    operands.host(1).data + operands.call.sizes.n * operands.extents[1].element_bytes,
                    sizeof status);
        return status;
    }

private slots:
    void initTestCase_data() { add_device_rows(backends_); }

    void init() {
        open_row_device(backends_, device_);
        if (device_.accelerator) {
            queue_ = device_.accelerator->make_queue(kernels::QueueUse::compute);
            kit_ = device_.accelerator->make_dense();
        }
    }

    void cleanup() {
        kit_.reset();
        queue_.reset();
        device_ = {};
    }

    void a_symmetric_product_writes_one_triangle() {
        for (int bits = 0; bits < 16; ++bits) {
            const auto bit = [&](int place) { return (bits >> place & 1) != 0; };
            const std::int64_t n = bit(3) ? 70 : 9;
            const DenseCall call{.routine = Routine::symmetric,
                                 .sizes = {.m = n,
                                           .n = n,
                                           .k = 13,
                                           .transpose_a = bit(0),
                                           .alpha = {0.5, 2},
                                           .beta = bit(3) ? kernels::Scalar(-1, 0.5) : 0},
                                 .form = {.upper = bit(1), .hermitian = bit(2)}};
            QCOMPARE(faults_of(call), "");
        }
    }

    void a_triangle_is_solved_in_every_form() {
        for (int bits = 0; bits < 24; ++bits) {
            const auto bit = [&](int place) { return (bits >> place & 1) != 0; };
            const DenseCall call{.routine = Routine::solve,
                                 .sizes = {.m = 37,
                                           .n = 21,
                                           .transpose_a = bits >= 8,
                                           .alpha = bits % 3 == 0 ? kernels::Scalar(2, -1) : 1,
                                           .conjugate_a = bits >= 16},
                                 .form = {.upper = bit(0), .on_right = bit(1), .unit_diagonal = bit(2)}};
            QCOMPARE(faults_of(call), "");
        }
    }

    void cholesky_leaves_the_other_triangle() {
        for (const bool upper : {false, true}) {
            QCOMPARE(faults_of({.routine = Routine::cholesky, .sizes = {.m = 150, .n = 150}, .form = {upper}},
                               [](auto& got, auto& expected) {
                                   return same_matrix(got, expected) && status_of(got) == 0;
                               }),
                     "");
        }
    }

    void lu_has_lapacks_pivots_and_rows_are_swapped_by_them() {
        for (const auto& [m, n] : {std::pair{40, 19}, {19, 40}}) {
            QCOMPARE(faults_of({Routine::lu, {.m = m, .n = n}},
                               [](auto& got, auto& expected) {
                                   return same_matrix(got, expected) && status_of(got) == 0 &&
                                          std::memcmp(got.host(1).data, expected.host(1).data,
                                                      19 * sizeof(int)) == 0;
                               }),
                     "");
        }
        QCOMPARE(faults_of({Routine::swap_rows, {.m = 200, .n = 11, .k = 150}}), "");
    }

    void qr_has_lapacks_reflectors() {
        for (const auto& [m, n] : {std::pair{90, 19}, {19, 40}}) {
            QCOMPARE(faults_of({Routine::qr, {.m = m, .n = n}},
                               [](auto& got, auto& expected) {
                                   return same_matrix(got, expected) &&
                                          are_close(got.call.sizes.precision, got.matrix(1),
                                                    expected.matrix(1));
                               }),
                     "");
        }
        QCOMPARE(faults_of({Routine::reflectors, {.m = 21, .n = 21}}), "");
    }

    /// Vectors are known only up to their signs, so the workloads' tests check those.
    void eigh_and_svd_give_the_values() {
        if (const std::string obstacle = kit_ ? kit_->obstacle(Routine::eigh) : ""; !obstacle.empty()) {
            QSKIP(obstacle.c_str());
        }
        const auto same_values = [](DenseOperands& got, DenseOperands& expected) {
            const Precision real = real_precision(got.call.sizes.precision);
            const auto values = [&](DenseOperands& of) { return PlainMatrix::load(real, of.host(1), 20, 1); };
            return status_of(got) == 0 && are_close(real, values(got), values(expected));
        };
        for (const std::int64_t k : {0, 20}) {
            QCOMPARE(
                faults_of({.routine = Routine::eigh, .sizes = {.m = 20, .n = 20, .k = k}, .form = {k == 0}},
                          same_values),
                "");
        }
        for (const std::int64_t k : {0, 20, 31}) {
            QCOMPARE(faults_of({Routine::svd, {.m = 31, .n = 20, .k = k}}, same_values), "");
        }
    }
};

SPLITPOINT_SUITE(DenseKitTest)

} // namespace splitpoint::testing

#include "dense_test.moc"
