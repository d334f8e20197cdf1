#include "kernels/opencl/dense/launcher.hpp"

#include "kernels/api/numbers.hpp"
#include "kernels/shared/dense/launches.hpp"

namespace splitpoint::kernels::opencl::dense {
namespace {

using moves::groups_for;

/// Columns that are solved or factored one by one, between two products.
constexpr int strip = 16;

struct View {
    cl_mem memory;
    cl_long offset;
    cl_long row_stride;
    cl_long column_stride;
    cl_long batch_stride = 0;
    int conjugated = 0;

    View from(std::int64_t row, std::int64_t column) const {
        View part = *this;
        part.offset += row * row_stride + column * column_stride;
        return part;
    }
    View transposed(bool wanted = true) const {
        return wanted ? View{memory, offset, column_stride, row_stride, batch_stride, conjugated} : *this;
    }
    View conjugate(bool wanted = true) const {
        View other = *this;
        other.conjugated ^= wanted ? 1 : 0;
        return other;
    }
    View upside_down(std::int64_t rows) const {
        View other = from(rows - 1, 0);
        other.row_stride = -row_stride;
        return other;
    }
};

View view_of(const DeviceMatrix& matrix, bool column_major = true, std::int64_t batch_stride = 0) {
    return View{DeviceBuffer::handle_of(matrix.buffer), matrix.offset, matrix.stride, 1, batch_stride}
        .transposed(column_major);
}

/// What a product writes of its result.
struct Written {
    int side = 0; ///< 1 for the upper triangle, -1 for the lower, 0 for both.
    int real_diagonal = 0;
};

class Launcher {
public:
    Launcher(Program& program, cl_command_queue queue, Precision precision)
        : program_(program), queue_(queue), precision_(precision) {}

    void run(const DenseCall& call, const DeviceOperands& operands) {
        const Gemm& sizes = call.sizes;
        const View c = view_of(operands.c);
        if (call.routine == Routine::permute) {
            const View a = view_of(operands.a);
            const moves::PermuteLaunch launch = moves::launch_for(call.axes, program_.group_size());
            program_.launch(queue_, launch.tiled ? "transpose" : "gather", launch.groups, a.memory, a.offset,
                            c.memory, c.offset, launch.walk);
            return;
        }
        const int m = narrow<int>(sizes.m);
        const int n = narrow<int>(sizes.n);
        if (call.routine == Routine::multiply) {
            multiply(
                sizes, call.batch,
                view_of(operands.a, sizes.transpose_a, call.batch_strides[0]).conjugate(sizes.conjugate_a),
                view_of(operands.b, sizes.transpose_b, call.batch_strides[1]).conjugate(sizes.conjugate_b),
                view_of(operands.c, false, call.batch_strides[2]));
        } else if (call.routine == Routine::symmetric) {
            const bool hermitian = call.form.hermitian;
            const View a = view_of(operands.a, !sizes.transpose_a).conjugate(hermitian && sizes.transpose_a);
            multiply_along_rows({.m = n, .n = n, .k = sizes.k, .alpha = sizes.alpha, .beta = sizes.beta}, a,
                                a.transposed().conjugate(hermitian), c,
                                {call.form.upper ? 1 : -1, hermitian});
        } else if (call.routine == Routine::solve) {
            solve_any(call, view_of(operands.a), c);
        } else if (call.routine == Routine::cholesky) {
            factor_cholesky(n, c.transposed(call.form.upper), view_of(operands.b));
        } else if (call.routine == Routine::lu) {
            factor_lu(m, n, c, view_of(operands.b));
        } else if (call.routine == Routine::swap_rows) {
            const View record = view_of(operands.a);
            moves::for_each_swap_launch(sizes, program_.group_size(), [&](auto groups, int first, int count) {
                program_.launch(queue_, "swap_rows", groups, c.memory, c.offset, c.column_stride, m, n,
                                record.memory, record.offset, first, count);
            });
        } else if (call.routine == Routine::qr) {
            factor_qr(m, n, c, view_of(operands.b));
        } else if (call.routine == Routine::reflectors) {
            const View a = view_of(operands.a);
            const View taus = view_of(operands.b);
            program_.launch(queue_, "unpack_reflectors", groups_for(sizes.n * sizes.n, program_.group_size()),
                            n, element_parts(precision_), a.memory, a.offset, a.column_stride, taus.memory,
                            taus.offset, c.memory, c.offset, c.column_stride);
        } else {
            throw DeviceError("OpenCL devices lack this routine");
        }
    }

private:
    void multiply(const Gemm& sizes, cl_long batch, const View& a, const View& b, const View& c,
                  Written written = {}) {
        const std::int64_t threads = batch * groups_for(sizes.m, 4) * groups_for(sizes.n, 4);
        with_number_type(precision_, [&]<class T>(T) {
            program_.launch(queue_, "multiply", groups_for(threads, program_.group_size()), batch,
                            narrow<int>(sizes.m), narrow<int>(sizes.n), narrow<int>(sizes.k),
                            sizes.alpha.as<T>(), sizes.beta.as<T>(), a.conjugated, b.conjugated, written.side,
                            written.real_diagonal, a.memory, a.offset, a.row_stride, a.column_stride,
                            a.batch_stride, b.memory, b.offset, b.row_stride, b.column_stride, b.batch_stride,
                            c.memory, c.offset, c.row_stride, c.column_stride, c.batch_stride);
        });
    }

    /// With the threads along whichever way C is stored.
    void multiply_along_rows(Gemm sizes, const View& a, const View& b, const View& c, Written written = {}) {
        if (sizes.m == 0 || sizes.n == 0) {
            return;
        }
        if (c.column_stride == 1) {
            multiply(sizes, 1, a, b, c, written);
            return;
        }
        std::swap(sizes.m, sizes.n);
        multiply(sizes, 1, b.transposed(), a.transposed(), c.transposed(),
                 {-written.side, written.real_diagonal});
    }

    /// C -= A B
    void subtract(int m, int n, int k, const View& a, const View& b, const View& c, Written written = {}) {
        multiply_along_rows({.m = m, .n = n, .k = k, .alpha = -1, .beta = 1}, a, b, c, written);
    }

    /// X = L⁻¹ X
    void solve(int order, int columns, bool unit_diagonal, const View& l, const View& x) {
        for (int first = 0; columns > 0 && first < order; first += strip) {
            const int last = std::min(first + strip, order);
            const View solved = x.from(first, 0);
            program_.launch(queue_, "substitute", groups_for(columns, program_.group_size()), last - first,
                            columns, int{unit_diagonal}, l.conjugated, l.memory, l.from(first, first).offset,
                            l.row_stride, l.column_stride, x.memory, solved.offset, x.row_stride,
                            x.column_stride);
            subtract(order - last, columns, last - first, l.from(last, first), solved, x.from(last, 0));
        }
    }

    /// A solve from the right is one from the left of the transposes, and an upper triangle that is read
    /// backwards is a lower one.
    void solve_any(const DenseCall& call, View a, View x) {
        const Gemm& sizes = call.sizes;
        if (sizes.alpha != 1) {
            multiply_along_rows({.m = sizes.m, .n = sizes.n, .k = 0, .beta = sizes.alpha}, x, x, x);
        }
        const bool on_right = call.form.on_right;
        const bool flips = sizes.transpose_a != on_right;
        const int order = narrow<int>(on_right ? sizes.n : sizes.m);
        a = a.transposed(flips).conjugate(sizes.conjugate_a);
        x = x.transposed(on_right);
        if (call.form.upper != flips) {
            a = a.upside_down(order).transposed().upside_down(order).transposed();
            x = x.upside_down(order);
        }
        solve(order, narrow<int>(on_right ? sizes.m : sizes.n), call.form.unit_diagonal, a, x);
    }

    void factor_cholesky(int order, const View& a, const View& record) {
        for (int first = 0; first < order; first += strip) {
            const int last = std::min(first + strip, order);
            const View below = a.from(last, first);
            program_.launch(queue_, "cholesky_block", 1, order, first, last, a.memory, a.offset, a.row_stride,
                            a.column_stride, record.memory, record.offset);
            solve(last - first, order - last, false, a.from(first, first).conjugate(), below.transposed());
            subtract(order - last, order - last, last - first, below, below.transposed().conjugate(),
                     a.from(last, last), {.side = -1});
        }
    }

    void factor_lu(int rows, int columns, const View& a, const View& record) {
        const int pivots = std::min(rows, columns);
        for (int first = 0; first < pivots; first += strip) {
            const int last = std::min(first + strip, pivots);
            program_.launch(queue_, "lu_strip", 1, rows, columns, first, last, a.memory, a.offset,
                            a.column_stride, record.memory, record.offset);
            solve(last - first, columns - last, true, a.from(first, first), a.from(first, last));
            subtract(rows - last, columns - last, last - first, a.from(last, first), a.from(first, last),
                     a.from(last, last));
        }
    }

    void factor_qr(int rows, int columns, const View& a, const View& taus) {
        for (int column = 0; column < std::min(rows, columns); ++column) {
            const auto launch = [&](const char* name, int groups) {
                program_.launch(queue_, name, groups, rows, column, a.memory, a.offset, a.column_stride,
                                taus.memory, taus.offset);
            };
            launch("make_reflector", 1);
            if (column + 1 < columns) {
                launch("apply_reflector", columns - column - 1);
            }
        }
    }

    Program& program_;
    cl_command_queue queue_;
    Precision precision_;
};

} // namespace

void launch_call(Program& program, cl_command_queue queue, const DenseCall& call,
                 const DeviceOperands& operands) {
    Launcher(program, queue, call.sizes.precision).run(call, operands);
}

} // namespace splitpoint::kernels::opencl::dense
