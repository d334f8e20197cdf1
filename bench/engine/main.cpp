#include "bench/engine/sections.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace splitpoint::bench {
namespace {

struct Section {
    const char* name;
    const char* title;
    void (*print)(Lab&);
};

constexpr std::array sections{
    Section{"pinned", "Pinned operands, against the peers", pinned_against_peers},
    Section{"shapes", "Small, odd, tall and flat sizes, pinned, against the best peer", shapes_against_peers},
    Section{"pageable", "Pageable operands, against the best peer", pageable_against_peers},
    Section{"precisions", "Every precision, pinned, against the best peer", precisions_against_peers},
    Section{"complex", "c128, pinned, against the best peer and the resident rate", complex_against_peers},
    Section{"capped", "Out of core, against the resident rate", out_of_core_against_resident},
    Section{"dynamic", "Dynamic scheduling, against the best static split", dynamic_against_static},
    Section{"cpu", "The CPU alone, against a direct OpenBLAS call", cpu_against_direct_blas},
    Section{"find", "Find, against an exhaustive sweep", find_against_sweep},
    Section{"answers", "Twenty answers of find, pinned and pageable", find_again_and_again},
    Section{"valley", "The CPU and a slice of 2, against their rates added", valley_beside_a_slice},
    Section{"pageable-valley", "The same in pageable memory", pageable_valley_beside_a_slice},
    Section{"slices", "Several slices, against their rates added", slices_side_by_side},
    Section{"hybrid", "Factorizations on the CPU and a slice of 2", factorizations_beside_a_slice},
    Section{"emulated", "Emulated f64, against native cuBLAS on resident operands", emulation_against_native},
    Section{"emulated-complex", "The same in c128", complex_emulation_against_native},
    Section{"emulated-large", "The same at twice the size, in core and out of it",
            large_emulation_against_native},
    Section{"emulated-choice", "The method that is chosen, against the faster one", choice_of_method},
    Section{"emulated-cpu", "Emulated f64 on the CPU, against OpenBLAS", emulation_on_the_cpu},
};

int run_sections(int argc, char** argv) {
    std::vector<std::string> known(sections.size());
    std::ranges::transform(sections, known.begin(), &Section::name);
    std::vector<std::string> wanted;
    std::string device;
    std::int64_t largest = 32768;
    CLI::App app("Benchmarks the engine beside its peers, and prints the ratios with their targets.");
    app.add_option("sections", wanted, "Which to run; all by default")->check(CLI::IsMember(known));
    app.add_option("--device", device, "The accelerator; by default that of a plan which names none");
    app.add_option("--largest", largest, "Leave out sizes above this one")->check(CLI::Range(512, 32768));
    CLI11_PARSE(app, argc, argv);

    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    Lab lab(device, largest);
    for (const DeviceInfo& info : lab.hardware().devices) {
        if (info.id == "cpu" || info.id == lab.device()) {
            fmt::print("{}: {}; {} {} {} {}\n", info.id, info.name, info.library, info.kernel, info.driver,
                       info.link);
        }
    }
    for (const Section& section : sections) {
        if (wanted.empty() || std::ranges::count(wanted, section.name) > 0) {
            fmt::print("\n== {}\n", section.title);
            section.print(lab);
        }
    }
    return 0;
}

} // namespace
} // namespace splitpoint::bench

int main(int argc, char** argv) {
    try {
        return splitpoint::bench::run_sections(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench-engine: %s\n", error.what());
        return 1;
    }
}
