#include "app/services/exec/policy.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/validate.hpp"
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

Rule rule_from(const Json& json, const std::vector<std::string>& devices) {
    Rule rule{.precision = parse_name<Precision>(spelled(member_of(json, "precision"))),
              .size = parse_shape(spelled(member_of(json, "size"), "x")),
              .shares = parse_shares(spelled(member_of(json, "shares"), ":"))};
    if (std::ranges::count(policy_precisions, rule.precision) == 0) {
        throw InputError("the precision must be f64 or f32, or c128 or c64");
    }
    if (rule.size.k == 0) {
        throw InputError("the size must be N or MxNxK");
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
    return rule;
}

} // namespace

std::string policy_text(const Policy& policy) {
    Json json{{"format", policy_format},
              {"format_version", policy_format_version},
              {"devices", policy.devices},
              {"rules", Json::array()}};
    for (const Rule& rule : policy.rules) {
        Json entry{{"precision", name_of(rule.precision)},
                   {"size", format_shape(rule.size)},
                   {"shares", rule.shares}};
        if (rule.run) {
            entry["run"] = *rule.run;
        }
        if (rule.method == Method::emulated) {
            entry["method"] = name_of(rule.method);
            entry["accuracy"] = rule.accuracy;
        }
        json["rules"].push_back(std::move(entry));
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
    const Json& rules = member_of(json, "rules");
    if (!rules.is_array() || rules.size() > offload::Orders::most_rules) {
        throw InputError(fmt::format("\"rules\" must be a list of at most {}", offload::Orders::most_rules));
    }
    for (const Json& rule : rules) {
        try {
            policy.rules.push_back(rule_from(rule, policy.devices));
        } catch (const InputError& error) {
            throw InputError(fmt::format("rule {}: {}", policy.rules.size() + 1, error.what()));
        }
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
