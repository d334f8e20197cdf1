#include "engine/core/text/names.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace splitpoint {
namespace {

struct Vocabulary {
    std::string_view subject;
    std::vector<std::string_view> words; ///< In the order of the enumeration.
};

template <class Enum>
const Vocabulary& vocabulary();

template <class Enum>
std::string_view word_for(Enum value) {
    return vocabulary<Enum>().words.at(static_cast<std::size_t>(value));
}

} // namespace

template <class Enum>
std::vector<Enum> all_values() {
    std::vector<Enum> values(vocabulary<Enum>().words.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = static_cast<Enum>(index);
    }
    return values;
}

template <class Enum>
std::optional<Enum> from_name(std::string_view name) {
    const auto& words = vocabulary<Enum>().words;
    const auto found = std::find(words.begin(), words.end(), lower_case(trimmed(name)));
    return found == words.end() ? std::nullopt : std::optional(static_cast<Enum>(found - words.begin()));
}

template <class Enum>
Enum parse_name(std::string_view name) {
    if (const auto value = from_name<Enum>(name)) {
        return *value;
    }
    const Vocabulary& known = vocabulary<Enum>();
    throw InputError(fmt::format(
        "unknown {} {}; choose from {}", known.subject, in_quotes(name),
        fmt::join(known.words.begin() + (known.words[0].empty() ? 1 : 0), known.words.end(), ", ")));
}

#define SPLITPOINT_NAMES(Enum, subject, ...)                                                                 \
    namespace {                                                                                              \
    template <>                                                                                              \
    const Vocabulary& vocabulary<Enum>() {                                                                   \
        static const Vocabulary known{subject, {__VA_ARGS__}};                                               \
        return known;                                                                                        \
    }                                                                                                        \
    }                                                                                                        \
    std::string_view name_of(Enum value) {                                                                   \
        return word_for(value);                                                                              \
    }                                                                                                        \
    template auto all_values<Enum>()->std::vector<Enum>;                                                     \
    template auto from_name<Enum>(std::string_view)->std::optional<Enum>;                                    \
    template auto parse_name<Enum>(std::string_view)->std::type_identity_t<Enum>;

SPLITPOINT_NAMES(Goal, "goal", "sweep", "find", "multiply", "probe")
SPLITPOINT_NAMES(Strategy, "strategy", "static", "dynamic", "plain", "cublasxt", "cublas", "cusolver",
                 "openblas", "lapack", "cublas-emulated")
SPLITPOINT_NAMES(Method, "method", "", "stepping", "squaring", "eigen", "local-panels", "cpu-panels",
                 "gpu-panels", "native", "emulated")
SPLITPOINT_NAMES(MemoryMode, "memory mode", "pinned", "pageable", "resident")
SPLITPOINT_NAMES(LaunchOrder, "launch order", "listed", "reversed")
SPLITPOINT_NAMES(Precision, "precision", "f64", "f32", "tf32", "f16", "bf16", "int32", "int8", "c64", "c128")
SPLITPOINT_NAMES(PointStatus, "point status", "ok", "wrong", "failed", "skipped", "imported")
SPLITPOINT_NAMES(RunStatus, "run status", "running", "done", "stopped", "interrupted", "failed")
SPLITPOINT_NAMES(Activity, "activity", "cpu", "upload", "compute", "download")
SPLITPOINT_NAMES(Route, "transfer route", "", "pinned", "staged", "registered", "driver", "resident")

} // namespace splitpoint
