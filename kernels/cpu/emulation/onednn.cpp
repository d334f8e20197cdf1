#include "kernels/cpu/emulation/onednn.hpp"

#include "kernels/api/error.hpp"

#include <dlfcn.h>
#include <oneapi/dnnl/dnnl.h>
#include <oneapi/dnnl/dnnl_debug.h>
#include <sched.h>

#include <array>
#include <map>
#include <vector>

// The matmul primitive reaches AMX and VNNI in versions 2 and 3, and takes B as it lies. dnnl_gemm_u8s8s32
// would pack both operands in every call.
namespace splitpoint::kernels::cpu::emulation {
namespace {

/// It stays loaded, as its OpenMP library must.
void* onednn_library() {
    static void* const library = [] {
        // With OMP_PROC_BIND set, OpenMP binds the thread that loads it to one core.
        std::array<cpu_set_t, 8> cores{};
        const bool has_cores = sched_getaffinity(0, sizeof cores, cores.data()) == 0;
        void* const handle =
            dlopen(("libdnnl.so." + std::to_string(DNNL_VERSION_MAJOR)).c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle == nullptr) {
            throw DeviceError(dlerror());
        }
        if (has_cores && sched_setaffinity(0, sizeof cores, cores.data()) != 0) {
            throw DeviceError("loading oneDNN took this thread off its cores");
        }
        return handle;
    }();
    return library;
}

template <class Function>
Function* onednn_function(const char* name) {
    void* const function = dlsym(onednn_library(), name);
    if (function == nullptr) {
        throw DeviceError(std::string("oneDNN lacks ") + name);
    }
    return reinterpret_cast<Function*>(function);
}

#define SPLITPOINT_ONEDNN(function)                                                                          \
    [] {                                                                                                     \
        static auto* const found = onednn_function<decltype(function)>(#function);                           \
        return found;                                                                                        \
    }()

#define SPLITPOINT_CALL_ONEDNN(function, ...)                                                                \
    check_onednn(SPLITPOINT_ONEDNN(function)(__VA_ARGS__), #function)

void check_onednn(dnnl_status_t status, const char* call) {
    if (status != dnnl_success) {
        throw DeviceError(std::string(call) + " failed: " + SPLITPOINT_ONEDNN(dnnl_status2str)(status));
    }
}

template <class Object>
using Owned = std::unique_ptr<Object, dnnl_status_t (*)(Object*)>;

/// For the functions that return a new object in their first argument.
template <class Object>
Owned<Object> create(dnnl_status_t (*destroy)(Object*), const char* name, auto* function, auto... arguments) {
    Object* object = nullptr;
    check_onednn(function(&object, arguments...), name);
    return {object, destroy};
}

#define SPLITPOINT_CREATE_ONEDNN(kind, function, ...)                                                        \
    create(SPLITPOINT_ONEDNN(kind##_destroy), #function,                                                     \
           SPLITPOINT_ONEDNN(function) __VA_OPT__(, ) __VA_ARGS__)

/// OpenMP keeps this number for each thread. OpenBLAS's OpenMP build gets its own again before every call.
void keep_to_this_thread() {
    static auto* const set_threads = []() -> void (*)(int) {
        const unsigned runtime = SPLITPOINT_ONEDNN(dnnl_version)()->cpu_runtime;
        if (runtime != DNNL_RUNTIME_OMP && runtime != DNNL_RUNTIME_SEQ) {
            throw DeviceError("this oneDNN starts threads that cannot be bound; use its OpenMP build");
        }
        return runtime == DNNL_RUNTIME_OMP ? onednn_function<void(int)>("omp_set_num_threads") : nullptr;
    }();
    if (set_threads != nullptr) {
        set_threads(1);
    }
}

auto describe_matrix(std::int64_t rows, std::int64_t columns, dnnl_data_type_t type,
                     dnnl_format_tag_t order) {
    const std::array<dnnl_dim_t, DNNL_MAX_NDIMS> sides{rows, columns};
#if DNNL_VERSION_MAJOR < 3
    auto matrix = std::make_unique<dnnl_memory_desc_t>();
    SPLITPOINT_CALL_ONEDNN(dnnl_memory_desc_init_by_tag, matrix.get(), 2, sides.data(), type, order);
    return matrix;
#else
    return SPLITPOINT_CREATE_ONEDNN(dnnl_memory_desc, dnnl_memory_desc_create_with_tag, 2, sides.data(), type,
                                    order);
#endif
}

Owned<dnnl_primitive_desc> describe_matmul(dnnl_engine_t engine, const BlockProduct& product) {
    const auto a = describe_matrix(product.rows, product.depth, dnnl_u8, dnnl_ab);
    const auto b = describe_matrix(product.depth, product.columns, dnnl_s8, dnnl_BA16a64b4a);
    const auto sums = describe_matrix(product.rows, product.columns, dnnl_s32, dnnl_ab);
    // The library's own working memory would tie a primitive to the thread that made it.
    const auto attributes = SPLITPOINT_CREATE_ONEDNN(dnnl_primitive_attr, dnnl_primitive_attr_create);
    SPLITPOINT_CALL_ONEDNN(dnnl_primitive_attr_set_scratchpad_mode, attributes.get(),
                           dnnl_scratchpad_mode_user);
#if DNNL_VERSION_MAJOR < 3
    dnnl_matmul_desc_t matmul{};
    SPLITPOINT_CALL_ONEDNN(dnnl_matmul_desc_init, &matmul, a.get(), b.get(), nullptr, sums.get());
    return SPLITPOINT_CREATE_ONEDNN(dnnl_primitive_desc, dnnl_primitive_desc_create, &matmul,
                                    attributes.get(), engine, nullptr);
#else
    return SPLITPOINT_CREATE_ONEDNN(dnnl_primitive_desc, dnnl_matmul_primitive_desc_create, engine, a.get(),
                                    b.get(), nullptr, sums.get(), attributes.get());
#endif
}

/// Large enough for the library to choose its matrix units, and for sums beyond the 24 bits of f32.
constexpr BlockProduct trial_shape{32, group_lines, 1088};

} // namespace

/// For products of one shape.
class Matmul {
public:
    Matmul(dnnl_engine_t engine, const BlockProduct& product)
        : description_(describe_matmul(engine, product)),
          primitive_(SPLITPOINT_CREATE_ONEDNN(dnnl_primitive, dnnl_primitive_create, description_.get())),
          a_(memory_for(engine, dnnl_query_src_md)), b_(memory_for(engine, dnnl_query_weights_md)),
          sums_(memory_for(engine, dnnl_query_dst_md)),
          scratch_(memory_for(engine, dnnl_query_scratchpad_md)) {}

    void run(dnnl_stream_t stream, const BlockProduct& product) {
        SPLITPOINT_CALL_ONEDNN(dnnl_memory_set_data_handle, a_.get(), const_cast<std::uint8_t*>(product.a));
        SPLITPOINT_CALL_ONEDNN(dnnl_memory_set_data_handle, b_.get(), const_cast<std::int8_t*>(product.b));
        SPLITPOINT_CALL_ONEDNN(dnnl_memory_set_data_handle, sums_.get(), product.sums);
        const std::array<dnnl_exec_arg_t, 4> arguments{{{DNNL_ARG_SRC, a_.get()},
                                                        {DNNL_ARG_WEIGHTS, b_.get()},
                                                        {DNNL_ARG_DST, sums_.get()},
                                                        {DNNL_ARG_SCRATCHPAD, scratch_.get()}}};
        SPLITPOINT_CALL_ONEDNN(dnnl_primitive_execute, primitive_.get(), stream,
                               static_cast<int>(arguments.size()), arguments.data());
        SPLITPOINT_CALL_ONEDNN(dnnl_stream_wait, stream);
    }

private:
    Owned<dnnl_memory> memory_for(dnnl_engine_t engine, dnnl_query_t role) const {
        const auto* const matrix =
            SPLITPOINT_ONEDNN(dnnl_primitive_desc_query_md)(description_.get(), role, 0);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the library's own constant.
        void* const data = role == dnnl_query_scratchpad_md ? DNNL_MEMORY_ALLOCATE : DNNL_MEMORY_NONE;
        return SPLITPOINT_CREATE_ONEDNN(dnnl_memory, dnnl_memory_create, matrix, engine, data);
    }

    Owned<dnnl_primitive_desc> description_;
    Owned<dnnl_primitive> primitive_;
    Owned<dnnl_memory> a_;
    Owned<dnnl_memory> b_;
    Owned<dnnl_memory> sums_;
    Owned<dnnl_memory> scratch_;
};

class OneDnn::State {
public:
    Owned<dnnl_engine> engine = SPLITPOINT_CREATE_ONEDNN(dnnl_engine, dnnl_engine_create, dnnl_cpu, 0U);
    Owned<dnnl_stream> stream =
        SPLITPOINT_CREATE_ONEDNN(dnnl_stream, dnnl_stream_create, engine.get(), dnnl_stream_default_flags);
    std::map<std::array<std::int64_t, 3>, Matmul> by_shape;
};

OneDnn::OneDnn() : state_(std::make_unique<State>()) {}

OneDnn::~OneDnn() = default;

std::string OneDnn::version() {
    const dnnl_version_t& loaded = *SPLITPOINT_ONEDNN(dnnl_version)();
    return "oneDNN " + std::to_string(loaded.major) + "." + std::to_string(loaded.minor) + "." +
           std::to_string(loaded.patch);
}

void OneDnn::multiply(const BlockProduct& product) {
    constexpr std::size_t most_shapes = 256;
    keep_to_this_thread();
    if (state_->by_shape.size() > most_shapes) {
        state_->by_shape.clear();
    }
    state_->by_shape
        .try_emplace({product.rows, product.columns, product.depth}, state_->engine.get(), product)
        .first->second.run(state_->stream.get(), product);
}

std::string OneDnn::implementation() {
    keep_to_this_thread();
    const auto description = describe_matmul(state_->engine.get(), trial_shape);
    const char* name = nullptr;
    SPLITPOINT_CALL_ONEDNN(dnnl_primitive_desc_query, description.get(), dnnl_query_impl_info_str, 0,
                           static_cast<void*>(&name));
    return name;
}

bool OneDnn::is_exact() {
    constexpr std::int64_t rows = trial_shape.rows;
    constexpr std::int64_t columns = trial_shape.columns;
    constexpr std::int64_t depth = trial_shape.depth;
    const std::vector<std::uint8_t> a(rows * depth, 255);
    std::vector<std::int8_t> b(depth * columns, -128);
    for (std::int64_t column = 0; column < columns; ++column) {
        b[place_in_b(depth, column, column)] = static_cast<std::int8_t>(column);
    }
    std::vector<std::int32_t> sums(rows * columns);
    multiply({rows, columns, depth, a.data(), b.data(), sums.data()});
    for (std::int64_t index = 0; index < std::ssize(sums); ++index) {
        if (sums[index] != 255 * (index % columns - 128 * (depth - 1))) {
            return false;
        }
    }
    return true;
}

} // namespace splitpoint::kernels::cpu::emulation
