#include "app/services/session/examples.hpp"

#include "engine/core/protocol/json_text.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace splitpoint {
namespace {

constexpr std::string_view uid_prefix = "example-";

constexpr std::array shipped{
    Example{
        "valley", "The valley",
        "16 Xeon cores beside a slice of an H100 that is about as fast as a GeForce in f64. A split gains."},
    Example{
        "two-slices", "Two unequal GPUs",
        "Slices of 8 and 16 multiprocessors of an H100. They share its link, so only the larger size gains."},
    Example{"h100", "A whole H100",
            "16 Xeon cores beside an H100. The GPU is so much faster that the answer is not to split."},
};

} // namespace

std::span<const Example> examples() {
    return shipped;
}

Run example_run(std::string_view id) {
    static const std::map<std::string_view, std::string_view> texts{
#include "examples.inc"
    };
    const auto* const example = std::ranges::find(shipped, id, &Example::id);
    if (example == shipped.end()) {
        throw InputError(
            fmt::format("there is no example {}; `splitpoint-cli examples` lists them", in_quotes(id)));
    }
    Run run = from_json_text<Run>(texts.at(id));
    run.uid = fmt::format("{}{}-{}", uid_prefix, id, run.started);
    run.source = "the built-in examples";
    run.annotation = {.name = fmt::format("Example: {}", example->title),
                      .tags = {"example"},
                      .notes = std::string(example->description)};
    return run;
}

bool is_example(std::string_view uid) {
    return uid.starts_with(uid_prefix);
}

} // namespace splitpoint
