#pragma once

#include "app/python/native/numpy.hpp"

namespace splitpoint::python {

/// Why NumPy made a call itself. _counters.py has a sentence for each name.
enum class Reason : std::uint8_t {
    policy,
    arguments,
    type,
    shape,
    dtype,
    strides,
    errstate,
    doubtful,
    unsuitable,
    no_memory,
    forked,
    device_failed,
};

inline constexpr std::array reason_names{"policy",     "arguments", "type",     "shape",
                                         "dtype",      "strides",   "errstate", "doubtful",
                                         "unsuitable", "no-memory", "forked",   "device-failed"};

/// Tries one of NumPy's calls on the engine, in steps: read, accept, add the results, perform, finish.
/// A step that answers false has noted the reason, and Python may have raised an exception.
class Attempt {
public:
    enum class Operand : std::uint8_t { matrix, matrix_or_vector };
    /// numpy.linalg computes in double precision whatever it is given, and rounds the results.
    enum class Arithmetic : std::uint8_t { of_operands, double_precision };

    View a;
    View b;
    offload::Call call;

    bool require(bool condition, Reason otherwise);

    /// `object` is null if the argument is missing.
    bool read(View& view, PyObject* object, Operand operand = Operand::matrix);

    /// Asks the policy, and then enters the operands in the call.
    bool accept(offload::Operation operation, const Shape& shape, Arithmetic arithmetic, bool vectors = true);

    /// Each allocates the next result. The first makes a vector if `columns` is 0.
    offload::Matrix add_matrix(std::int64_t rows, std::int64_t columns, bool row_major = true);
    std::byte* add_real_vector(std::int64_t length);

    bool perform();

    /// The only result, or else a tuple of the results, of that type unless it is None.
    Reference finish(PyObject* tuple_type = Py_None);

    /// Nothing once the call has been offloaded.
    std::optional<Reason> reason() const { return reason_; }
    double setup_s() const { return setup_s_; }

private:
    struct Result {
        Reference array;
        bool is_real = false;
    };

    bool enter(View& view, offload::Matrix& matrix);
    offload::Matrix add(std::int64_t rows, std::int64_t columns, bool row_major, bool is_real);

    std::optional<Reason> reason_;
    double setup_s_ = 0;
    bool any_complex_ = false;
    bool any_double_ = false;
    std::array<Result, 3> results_;
    std::size_t result_count_ = 0;
};

} // namespace splitpoint::python
