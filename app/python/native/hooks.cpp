#include "app/python/native/hooks.hpp"

#include "app/python/native/slots.hpp"

#include <utility>

namespace splitpoint::python {
namespace {

struct Hook {
    PyObject* target = nullptr; ///< Owned while the hooks are installed.
    Vectorcall* slot = nullptr;
    Vectorcall original = nullptr;
};

std::array<Hook, function_count> hooks;
PyMethodDef* dot_definition = nullptr; ///< Null while they are not.
PyCFunction original_dot = nullptr;

/// A call as Python makes it. The values of the names follow those that are positional.
struct Given {
    PyObject* self = nullptr;
    PyObject* const* values = nullptr;
    Py_ssize_t positional = 0;
    PyObject* names = nullptr;
};

/// False if an argument has no parameter.
bool bind_arguments(const Function& function, const Given& given, Arguments& arguments) {
    const std::size_t first = given.self == nullptr ? 0 : 1;
    const std::size_t end = first + static_cast<std::size_t>(given.positional);
    if (end > arguments.size() || (end > 0 && function.parameters[end - 1] == nullptr)) {
        return false;
    }
    arguments[0] = given.self;
    std::copy_n(given.values, given.positional, arguments.begin() + first);
    for (Py_ssize_t index = 0; given.names != nullptr && index < PyTuple_Size(given.names); ++index) {
        const auto is_named = [name = PyTuple_GetItem(given.names, index)](const char* parameter) {
            return parameter != nullptr && *parameter != 0 &&
                   PyUnicode_CompareWithASCIIString(name, parameter) == 0;
        };
        const auto* parameter =
            std::find_if(function.parameters.begin() + end, function.parameters.end(), is_named);
        if (parameter == function.parameters.end()) {
            return false;
        }
        arguments[parameter - function.parameters.begin()] = given.values[given.positional + index];
    }
    return true;
}

struct Outcome {
    PyObject* result = nullptr;
    std::optional<Reason> reason;
    double setup_s = 0;
};

/// Whatever the attempt allocated is free again before NumPy starts.
Outcome try_engine(const Function& function, const Given& given) {
    Arguments arguments{};
    if (!bind_arguments(function, given, arguments)) {
        return {.reason = Reason::arguments};
    }
    Attempt attempt;
    PyObject* result = function.attempt(attempt, arguments).release();
    return {result, attempt.reason(), attempt.setup_s()};
}

template <class Original>
PyObject* intercept(std::size_t function, const Given& given, const Original& call_numpy) {
    const double start_s = offload::clock_s();
    auto [result, reason, setup_s] = try_engine(functions[function], given);
    if (reason && PyErr_Occurred() == nullptr) {
        result = call_numpy();
    }
    const double seconds = offload::clock_s() - start_s;
    Counter& counter = counters[function];
    counter.seconds += seconds;
    counter.setup_seconds += setup_s;
    if (reason) {
        ++counter.stayed[static_cast<std::size_t>(*reason)];
    } else {
        ++counter.offloaded;
        counter.offloaded_seconds += seconds;
    }
    return result;
}

template <std::size_t function>
PyObject* hooked_function(PyObject* callable, PyObject* const* values, std::size_t count, PyObject* names) {
    const Vectorcall original = hooks[function].original == nullptr ? call_by_type : hooks[function].original;
    return intercept(function, {nullptr, values, positional_count(count), names},
                     [&] { return original(callable, values, count, names); });
}

template <class To, class From>
To function_cast(From function) {
    return reinterpret_cast<To>(reinterpret_cast<void (*)()>(function));
}

PyObject* hooked_dot(PyObject* self, PyObject* const* values, Py_ssize_t count, PyObject* names) {
    return intercept(dot_function, {self, values, count, names},
                     [&] { return function_cast<FastMethod>(original_dot)(self, values, count, names); });
}

template <std::size_t... function>
constexpr std::array<Vectorcall, function_count> hooked_functions(std::index_sequence<function...> /*all*/) {
    return {hooked_function<function>...};
}

bool refuse_hook(const char* name) {
    PyErr_Format(PyExc_NotImplementedError, "%s cannot be intercepted with this NumPy and Python", name);
    return false;
}

} // namespace

bool install_hooks(PyObject* targets, PyObject* dot_method) {
    if (dot_definition != nullptr) {
        return true;
    }
    for (std::size_t function = 0; function < function_count; ++function) {
        Hook& hook = hooks[function];
        hook.target = PyDict_GetItemString(targets, functions[function].name);
        hook.slot = hook.target == nullptr ? nullptr : vectorcall_slot(hook.target);
        if (hook.slot == nullptr) {
            return refuse_hook(functions[function].name);
        }
    }
    dot_definition = fast_method_definition(dot_method);
    if (dot_definition == nullptr) {
        return refuse_hook("ndarray.dot");
    }
    original_dot = std::exchange(dot_definition->ml_meth, function_cast<PyCFunction>(hooked_dot));
    constexpr std::array replacements = hooked_functions(std::make_index_sequence<function_count>());
    for (std::size_t function = 0; function < function_count; ++function) {
        Hook& hook = hooks[function];
        Py_INCREF(hook.target);
        hook.original = std::exchange(*hook.slot, replacements[function]);
    }
    return true;
}

void remove_hooks() {
    if (dot_definition == nullptr) {
        return;
    }
    std::exchange(dot_definition, nullptr)->ml_meth = original_dot;
    for (const Hook& hook : hooks) {
        *hook.slot = hook.original;
        Py_DECREF(hook.target);
    }
}

} // namespace splitpoint::python
