#include "tests/support/gpu/reference.hpp"

#include "kernels/api/elements.hpp"
#include "tests/support/gpu/plain_matrix.hpp"

namespace splitpoint::testing {

void reference_gemm(const kernels::Gemm& call, const kernels::HostOperands& operands) {
    const std::int64_t parts = element_parts(call.precision);
    kernels::with_element_type(call.precision, [&]<class T>(T) {
        const auto at = [parts](kernels::HostMatrix matrix, std::int64_t row, std::int64_t column,
                                bool transposed) {
            return reinterpret_cast<T*>(matrix.data) +
                   parts * (transposed ? column * matrix.stride + row : row * matrix.stride + column);
        };
        const auto number = [parts](const T* element, bool conjugated) {
            const double imaginary = parts == 2 ? static_cast<double>(element[1]) : 0;
            return Number(static_cast<double>(element[0]), conjugated ? -imaginary : imaginary);
        };
        for (std::int64_t row = 0; row < call.m; ++row) {
            for (std::int64_t column = 0; column < call.n; ++column) {
                double real = 0;
                double imaginary = 0;
                for (std::int64_t inner = 0; inner < call.k; ++inner) {
                    const Number a = number(at(operands.a, row, inner, call.transpose_a), call.conjugate_a);
                    const Number b =
                        number(at(operands.b, inner, column, call.transpose_b), call.conjugate_b);
                    real += a.real() * b.real() - a.imag() * b.imag();
                    imaginary += a.real() * b.imag() + a.imag() * b.real();
                }
                T* result = at(operands.c, row, column, false);
                const Number start = call.beta == 0 ? 0 : call.beta.as<Number>() * number(result, false);
                const Number sum = call.alpha.as<Number>() * Number(real, imaginary) + start;
                result[0] = static_cast<T>(sum.real());
                if (parts == 2) {
                    result[1] = static_cast<T>(sum.imag());
                }
            }
        }
    });
}

} // namespace splitpoint::testing
