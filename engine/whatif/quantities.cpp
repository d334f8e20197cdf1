#include "engine/whatif/quantities.hpp"

#include "engine/plan/format.hpp"
#include "engine/plan/text.hpp"
#include "engine/types/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace splitpoint::whatif {
namespace {

/// Lower case and without blanks, since data sheets spell `TFLOP/s` and `PCIe 4.0 x16` in many ways.
std::string squeezed(std::string_view text) {
    std::string plain = lower_case(trimmed(text));
    std::erase(plain, ' ');
    return plain;
}

struct Unit {
    std::string_view name;
    double value;
};

struct Quantity {
    double least;
    double most;
    std::string_view advice;
};

double parse_quantity(std::string_view text, std::string_view what, std::initializer_list<Unit> units,
                      const Quantity& quantity) {
    const std::string_view given = trimmed(text);
    double number = 0;
    const auto [rest, error] = std::from_chars(given.data(), given.data() + given.size(), number);
    const std::string unit_name = squeezed(given.substr(rest - given.data()));
    const auto* unit = std::ranges::find(units, unit_name, &Unit::name);
    const double value = error == std::errc{} && unit != units.end() ? number * unit->value : 0;
    if (value >= quantity.least && value <= quantity.most) {
        return value;
    }
    throw InputError(fmt::format("{} must be {}, not {}", what, quantity.advice, in_quotes(text)));
}

} // namespace

double parse_gflops(std::string_view text, std::string_view what) {
    std::string plain(trimmed(text));
    for (const std::string_view ending : {"flop/s", "flops", "flop"}) {
        if (lower_case(plain).ends_with(ending) && plain.size() > ending.size()) {
            const std::size_t prefix = plain.size() - ending.size() - 1;
            plain.resize(std::isalpha(static_cast<unsigned char>(plain[prefix])) != 0 ? prefix + 1
                                                                                      : plain.size());
        }
    }
    return parse_quantity(plain, what, {{"", 1e3}, {"g", 1}, {"t", 1e3}, {"p", 1e6}},
                          {0.1, 1e9, "a rate such as 82.6 TFLOP/s, from 0.1 GFLOP/s to 1000 PFLOP/s"});
}

double parse_bandwidth(std::string_view text, std::string_view what) {
    return parse_quantity(text, what, {{"", 1e9}, {"mb/s", 1e6}, {"gb/s", 1e9}, {"tb/s", 1e12}},
                          {1e7, 1e15, "a speed such as 25 GB/s, from 10 MB/s to 1000 TB/s"});
}

double parse_watts(std::string_view text, std::string_view what) {
    return parse_quantity(text, what, {{"", 1}, {"w", 1}, {"kw", 1e3}},
                          {0.1, 1e6, "a power such as 450 W, from 0.1 W to 1000 kW"});
}

double parse_price(std::string_view text, std::string_view what) {
    return parse_quantity(text, what, {{"", 1}},
                          {1e-3, 1e12, "a positive number such as 1599.50, without a currency or commas"});
}

std::optional<double> parse_factor(std::string_view text, std::string_view what) {
    const std::string plain = squeezed(text);
    if (!plain.ends_with('x') && !plain.ends_with('%')) {
        return std::nullopt;
    }
    return parse_quantity(text, what, {{"x", 1}, {"%", 0.01}}, {1e-3, 1e3, "a factor from 0.001x to 1000x"});
}

std::optional<double> pcie_bytes_per_s(std::string_view text) {
    // Of one lane, less its line code.
    constexpr std::array lane_gb_per_s{0.25, 0.5, 0.985, 1.969, 3.938, 7.563, 15.125};
    std::string plain = squeezed(text);
    std::erase(plain, '-');
    for (std::size_t generation = 1; generation <= lane_gb_per_s.size(); ++generation) {
        for (const int lanes : {1, 2, 4, 8, 16, 32}) {
            for (const std::string& name :
                 {fmt::format("pcie{}x{}", generation, lanes), fmt::format("pcie{}.0x{}", generation, lanes),
                  fmt::format("pciegen{}x{}", generation, lanes)}) {
                if (plain == name) {
                    return lane_gb_per_s[generation - 1] * lanes * 1e9;
                }
            }
        }
    }
    return std::nullopt;
}

double parse_link(std::string_view text, std::string_view what) {
    if (const auto named = pcie_bytes_per_s(text)) {
        return *named;
    }
    if (squeezed(text).starts_with("pci")) {
        throw InputError(fmt::format("{} needs a generation and lanes, such as PCIe 4.0 x16, not {}", what,
                                     in_quotes(text)));
    }
    return parse_bandwidth(text, what);
}

} // namespace splitpoint::whatif
