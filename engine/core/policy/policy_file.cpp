#include "engine/core/policy/policy.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/core/protocol/json.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace splitpoint::exec {
namespace {

constexpr const char* policy_format = "splitpoint-policy";
constexpr int policy_format_version = 1;
/// The release takes all of "rules" for those of real gemm, so the others are kept apart.
constexpr const char* other_rules = "other_rules";

const Json& member_of(const Json& object, const char* key) {
    if (!object.is_object() || !object.contains(key)) {
        throw InputError(fmt::format("\"{}\" is missing", key));
    }
    return object[key];
}

/// A value as the command line would spell it. The items of a list are joined by `separator`.
std::string spelled(const Json& value, const char* separator = ",") {
    if (!value.is_array()) {
        return value.is_string() ? value.get<std::string>() : dump_json(value);
    }
    std::vector<std::string> items;
    for (const Json& item : value) {
        items.push_back(spelled(item));
    }
    return fmt::to_string(fmt::join(items, separator));
}

Basis basis_from(const Json& json) {
    const std::string workload = lower_case(spelled(member_of(json, "workload")));
    const Json values_only = json.value("values_only", Json(false));
    if (!values_only.is_boolean()) {
        throw InputError(R"("values_only" must be true or false)");
    }
    const std::optional<Basis> basis = basis_named(workload, values_only.get<bool>());
    if (!basis) {
        throw InputError(values_only.get<bool>()
                             ? R"("values_only" is for eigh and svd)"
                             : "the workload must be gemm, syrk, trsm, lu, cholesky, qr, eigh or svd");
    }
    return *basis;
}

Shape size_from(const Json& json, Basis basis) {
    const Shape size = parse_shape(spelled(member_of(json, "size"), "x"));
    if (basis == Basis::gemm && size.k == 0) {
        throw InputError("the size must be N or MxNxK");
    }
    return fitted({.workload = std::string(workload_of(basis)), .sizes = {size}}).sizes[0];
}

Rule rule_from(const Json& json, Basis basis, const std::vector<std::string>& devices) {
    Rule rule{.precision = parse_name<Precision>(spelled(member_of(json, "precision"))),
              .size = size_from(json, basis),
              .shares = parse_shares(spelled(member_of(json, "shares"), ":")),
              .basis = basis};
    if (std::ranges::count(policy_precisions, rule.precision) == 0) {
        throw InputError("the precision must be f64 or f32, or c128 or c64");
    }
    if (basis == Basis::gemm && json.contains("workload") && basis_from(json) != Basis::gemm) {
        throw InputError(fmt::format("a workload other than gemm belongs in \"{}\"", other_rules));
    }
    if (basis != Basis::gemm && json.contains("method")) {
        throw InputError("only a rule of gemm has a method");
    }
    Plan plan{.precision = rule.precision, .sizes = {{1, 1, 1}}, .devices = devices, .shares = {rule.shares}};
    if (json.contains("method")) {
        plan.methods = {rule.method = parse_name<Method>(spelled(json["method"]))};
    }
    if (json.contains("accuracy")) {
        plan_option("accuracy").set(plan, spelled(json["accuracy"]), {});
        rule.accuracy = accuracy_of(plan);
        if (rule.accuracy != 0 && rule.method != Method::emulated) {
            throw InputError(R"(an accuracy needs "method": "emulated")");
        }
    }
    validate(plan);
    rule.shares = shares_per_device(rule.shares, devices.size());
    if (json.contains("run")) {
        rule.run = parse_integer(spelled(json["run"]), "a run's id", 1, std::numeric_limits<RunId>::max());
    }
    if (json.contains("gain")) {
        rule.gain = parse_number(spelled(json["gain"]), "the gain");
        if (rule.gain <= 0) {
            throw InputError("the gain must be above 0");
        }
    }
    return rule;
}

void add_rules(Policy& policy, const Json& json, const char* key) {
    const Json& rules = member_of(json, key);
    if (!rules.is_array() || policy.rules.size() + rules.size() > offload::Orders::most_rules) {
        throw InputError(fmt::format("\"{}\" must be a list, and a policy has at most {} rules", key,
                                     offload::Orders::most_rules));
    }
    const bool is_other = std::string_view(key) == other_rules;
    for (int number = 1; const Json& rule : rules) {
        try {
            policy.rules.push_back(
                rule_from(rule, is_other ? basis_from(rule) : Basis::gemm, policy.devices));
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}rule {}: {}", is_other ? "other " : "", number, error.what()));
        }
        ++number;
    }
}

bool is_real_gemm(const Rule& rule) {
    return rule.basis == Basis::gemm && !is_complex(rule.precision);
}

Json rule_json(const Rule& rule) {
    Json json;
    if (!is_real_gemm(rule)) {
        json["workload"] = workload_of(rule.basis);
    }
    if (is_values_only(rule.basis)) {
        json["values_only"] = true;
    }
    json["precision"] = name_of(rule.precision);
    json["size"] = format_shape(rule.size);
    json["shares"] = rule.shares;
    if (rule.run) {
        json["run"] = *rule.run;
    }
    if (rule.method == Method::emulated) {
        json["method"] = name_of(rule.method);
        json["accuracy"] = rule.accuracy;
    }
    if (rule.gain) {
        json["gain"] = *rule.gain;
    }
    return json;
}

} // namespace

std::string policy_text(const Policy& policy) {
    Json json{{"format", policy_format},
              {"format_version", policy_format_version},
              {"devices", policy.devices},
              {"rules", Json::array()}};
    for (const Rule& rule : policy.rules) {
        json[is_real_gemm(rule) ? "rules" : other_rules].push_back(rule_json(rule));
    }
    if (policy.hardware) {
        json["hardware"] = json_of(*policy.hardware);
    }
    return dump_json(json, 2) + "\n";
}

Policy parse_policy(std::string_view text) {
    const Json json = parse_json(text);
    if (!json.is_object() || json.value("format", Json()) != policy_format) {
        throw InputError("this is no policy; `splitpoint-cli policy -o FILE` writes one");
    }
    if (const std::string version = spelled(member_of(json, "format_version"));
        version != std::to_string(policy_format_version)) {
        throw InputError(fmt::format("its format_version is {}, and this Splitpoint reads version {}",
                                     in_quotes(version), policy_format_version));
    }
    Policy policy{.devices = parse_devices(spelled(member_of(json, "devices")))};
    if (policy.devices.empty()) {
        throw InputError("it names no devices");
    }
    validate(Plan{.sizes = {{1, 1, 1}}, .devices = policy.devices, .shares = {{1}}});
    add_rules(policy, json, "rules");
    if (json.contains(other_rules)) {
        add_rules(policy, json, other_rules);
    }
    if (!json.value("hardware", Json()).is_null()) {
        policy.hardware = from_json_value<Hardware>(json["hardware"]);
    }
    return policy;
}

Policy read_policy(const std::filesystem::path& file) {
    const std::string text = read_small_file(file);
    try {
        return parse_policy(text);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", printable(file.string()), error.what()));
    }
}

} // namespace splitpoint::exec
