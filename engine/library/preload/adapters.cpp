#include "engine/library/preload/adapters.hpp"

#include "engine/library/preload/gemm_adapter.hpp"

namespace splitpoint::offload {
namespace {

constexpr std::array adapters{Adapter{"gemm", read_gemm, offload_gemm}};

/// By row; -1 for none.
constexpr auto adapter_places = [] {
    std::array<std::int8_t, routines.size()> places{};
    for (std::size_t row = 0; row < routines.size(); ++row) {
        const auto* found = std::ranges::find(adapters, routines[row].complex_name, &Adapter::routine);
        places[row] = found == adapters.end() ? absent : static_cast<std::int8_t>(found - adapters.begin());
    }
    return places;
}();

// Predictions go by the table, so it must not promise more than happens here.
static_assert(std::ranges::equal(routines, adapter_places,
                                 [](const Routine& routine, int place) {
                                     return routine.is_taken() || place == absent;
                                 }),
              "the rows that name a workload are those that have an adapter");

} // namespace

const Adapter* adapter_of(std::size_t row) {
    return adapter_places[row] == absent ? nullptr : &adapters[adapter_places[row]];
}

} // namespace splitpoint::offload
