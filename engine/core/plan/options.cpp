#include "engine/core/plan/options.hpp"

#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint {
namespace {

using Kind = PlanOption::Kind;
using Folder = std::filesystem::path;

struct Wording {
    const char* key;
    const char* placeholder;
    const char* help;
};

template <class Value>
std::string spelled(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        return std::string(name_of(value));
    } else if constexpr (std::is_same_v<Value, Scalar>) {
        return spell_scalar(value);
    } else {
        return fmt::format("{}", value);
    }
}

template <class Value>
std::string spelled(const std::vector<Value>& values) {
    std::string text;
    for (const Value& value : values) {
        text += (text.empty() ? "" : ",") + spelled(value);
    }
    return text;
}

template <class Enum>
std::vector<Enum> parse_names(std::string_view text) {
    std::vector<Enum> values;
    for (const std::string& item : split_list(text)) {
        values.push_back(parse_name<Enum>(item));
    }
    return values;
}

/// `parse` takes the text, and the folder too if it needs it.
template <class Value, class Parse>
PlanOption option(const Wording& wording, Kind kind, Value Plan::*field, Parse parse,
                  std::function<std::string(const std::type_identity_t<Value>&)> spell) {
    const auto set = [=](Plan& plan, std::string_view text, const Folder& folder) {
        if constexpr (std::is_invocable_v<Parse, std::string_view, Folder>) {
            plan.*field = parse(text, folder);
        } else {
            plan.*field = parse(text);
        }
    };
    return {wording.key,
            kind,
            wording.placeholder,
            wording.help,
            [=](const Plan& plan) { return spell(plan.*field); },
            set};
}

template <class Value, class Parse>
PlanOption option(const Wording& wording, Kind kind, Value Plan::*field, Parse parse) {
    return option(wording, kind, field, parse, [](const Value& value) { return spelled(value); });
}

template <class Integer>
PlanOption integer_option(const Wording& wording, Integer Plan::*field, std::int64_t low, std::int64_t high) {
    return option(wording, Kind::number, field, [=](std::string_view text) {
        return static_cast<Integer>(parse_integer(text, wording.key, low, high));
    });
}

bool parse_flag(std::string_view text, std::string_view key) {
    if (text != "true" && text != "false") {
        throw InputError(fmt::format("{} must be true or false, not {}", key, in_quotes(text)));
    }
    return text == "true";
}

PlanOption declared_option(const WorkloadOption& own) {
    const auto as = [&own](Kind kind, std::string_view placeholder, auto parse) {
        return PlanOption{std::string(own.key),
                          kind,
                          std::string(placeholder),
                          std::string(own.help),
                          [&own](const Plan& plan) {
                              return std::visit([](const auto& value) { return spelled(value); },
                                                own.value_in(plan));
                          },
                          [&own, parse](Plan& plan, std::string_view text, const Folder&) {
                              own.set(plan, parse(text, own.key));
                          },
                          &own};
    };
    if (std::holds_alternative<bool>(own.usual)) {
        return as(Kind::flag, "", parse_flag);
    }
    if (&own == &kinds::accuracy) {
        return as(Kind::number, "X", [](std::string_view text, std::string_view key) {
            try {
                return parse_scalar(text, key);
            } catch (const InputError&) {
                throw InputError("the accuracy must be one number such as 1e-8, not " + in_quotes(text));
            }
        });
    }
    if (std::holds_alternative<Scalar>(own.usual)) {
        return as(Kind::number, "X", parse_scalar);
    }
    if (std::holds_alternative<std::int64_t>(own.usual)) {
        return as(Kind::number, "N", [&own](auto text, auto key) {
            return parse_integer(text, key, own.least, limits::dimension);
        });
    }
    return as(Kind::text, own.placeholder, [](auto text, auto /*key*/) { return std::string(text); });
}

PlanOption file_option(const Wording& wording, std::string Plan::*field) {
    return option(wording, Kind::file, field, [](std::string_view text, const Folder& folder) {
        return text.empty() ? std::string() : (folder / text).string();
    });
}

std::string as_typed(std::string_view text) {
    return std::string(text);
}

std::vector<int> parse_blocks(std::string_view text) {
    std::vector<int> blocks;
    for (const std::string& item : split_list(text)) {
        blocks.push_back(static_cast<int>(parse_integer(item, "a block size", 1, limits::block)));
    }
    return blocks;
}

double parse_tolerance(std::string_view text) {
    return text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1), "tolerance") / 100
                               : parse_number(text, "tolerance");
}

std::vector<PlanOption> list_options() {
    std::vector<PlanOption> options{
        option({"workload", "NAME",
                "gemm, gemv, add, small-matvec, small-chain, contraction, cholesky, lu, qr, solve, syrk, "
                "trsm, eigh or svd"},
               Kind::text, &Plan::workload, lower_case),
        option({"sizes", "LIST", "1024, 4096x1024x512 (MxNxK), 1020:1029, 512:4096:512 or @FILE"}, Kind::text,
               &Plan::sizes, parse_sizes, spell_sizes),
        option({"devices", "LIST",
                "cpu, cuda:N, opencl:N, or a slice such as cuda:0/8; the CPU and the best accelerator if not "
                "given"},
               Kind::text, &Plan::devices, parse_devices),
        option({"precision", "NAME",
                "f64 or f32; c128 or c64 for gemm and the other routines of BLAS and LAPACK but gemv; tf32, "
                "f16 or bf16 for gemm; int32 or int8 for add"},
               Kind::text, &Plan::precision, parse_name<Precision>),
        option({"strategy", "LIST",
                "static, dynamic, and the baselines plain, cublasxt, cublas-emulated, cublas, cusolver, "
                "openblas, lapack"},
               Kind::text, &Plan::strategies, parse_names<Strategy>),
        integer_option({"steps", "N", "Measure the shares 0/N to N/N"}, &Plan::steps, 1, limits::steps),
        option({"shares", "LIST",
                "The second device's part (0.75, 75%, 12/16), or every device's (0.1:0.6:0.3)"},
               Kind::text, &Plan::shares, parse_share_list, spell_shares),
        option({"chunks", "LIST", "Chunk counts of the strategy dynamic"}, Kind::text, &Plan::chunks,
               parse_chunks),
        option({"launch_order", "LIST", "Start the devices as listed, reversed, or both"}, Kind::text,
               &Plan::launch_orders, parse_names<LaunchOrder>),
        option({"memory", "MODE", "Where operands start: pinned, pageable or resident"}, Kind::text,
               &Plan::memory, parse_name<MemoryMode>),
        option({"device_memory", "BYTES", "Cap on each accelerator's memory, such as 4GiB"}, Kind::text,
               &Plan::device_memory_bytes, parse_bytes, spell_bytes),
        integer_option({"threads", "N", "CPU threads; the usable cores less one for each GPU if not given"},
                       &Plan::threads, 0, limits::threads),
        integer_option({"samples", "N", "A fixed count for each point, in place of --tolerance and --budget"},
                       &Plan::samples, 0, limits::samples),
        option({"tolerance", "FRACTION", "Sample until the interval is within this of the median"},
               Kind::number, &Plan::tolerance, parse_tolerance),
        option({"budget", "SECONDS", "Sampling time for each size"}, Kind::number, &Plan::budget_s,
               [](std::string_view text) { return parse_number(text, "budget"); }),
        option({"seed", "N", "Of the random operands"}, Kind::number, &Plan::seed, parse_seed),
        option({"reuse", "", "Also measure how many products repay uploading B once"}, Kind::flag,
               &Plan::reuse, [](std::string_view text) { return parse_flag(text, "reuse"); }),
        option({"methods", "LIST",
                "Of gemm in f64 and c128: native [default], emulated on int8 units, or both. Of other "
                "workloads: all that they have if not given"},
               Kind::text, &Plan::methods, parse_names<Method>),
        option({"blocks", "LIST", "Block sizes of cholesky, lu, qr, solve, syrk or trsm"}, Kind::text,
               &Plan::blocks, parse_blocks),
        file_option({"a", "FILE", "Your own A, or FILE:NAME for one of several; with B it sets the size"},
                    &Plan::a_file),
        file_option({"b", "FILE", "Your own B"}, &Plan::b_file),
        option({"name", "TEXT", "A name for the run"}, Kind::text, &Plan::name, as_typed),
    };
    const auto place = std::ranges::find(options, "methods", &PlanOption::key);
    std::ranges::transform(workload_options(), std::inserter(options, place),
                           [](const WorkloadOption* own) { return declared_option(*own); });
    return options;
}

} // namespace

std::string PlanOption::flag() const {
    std::string text = "--" + key;
    std::ranges::replace(text, '_', '-');
    return text;
}

const std::vector<PlanOption>& plan_options() {
    static const std::vector<PlanOption> options = list_options();
    return options;
}

const PlanOption& plan_option(std::string_view key) {
    std::string known = "goal";
    for (const PlanOption& option : plan_options()) {
        if (option.key == key) {
            return option;
        }
        known += ", " + option.key;
    }
    throw InputError(fmt::format("unknown key {}; a plan has {}", in_quotes(key), known));
}

} // namespace splitpoint
