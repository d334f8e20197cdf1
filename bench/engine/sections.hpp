#pragma once

#include "bench/engine/lab.hpp"

// Each prints one table. Every ratio is of medians from this process, in f64 unless it says otherwise.

namespace splitpoint::bench {

void pinned_against_peers(Lab& lab);
void shapes_against_peers(Lab& lab);
void pageable_against_peers(Lab& lab);
void precisions_against_peers(Lab& lab);
void complex_against_peers(Lab& lab);
void out_of_core_against_resident(Lab& lab);
void dynamic_against_static(Lab& lab);
void cpu_against_direct_blas(Lab& lab);
void find_against_sweep(Lab& lab);
void find_again_and_again(Lab& lab);
void valley_beside_a_slice(Lab& lab);
void pageable_valley_beside_a_slice(Lab& lab);
void slices_side_by_side(Lab& lab);
void factorizations_beside_a_slice(Lab& lab);

void emulation_against_native(Lab& lab);
void complex_emulation_against_native(Lab& lab);
void large_emulation_against_native(Lab& lab);
void choice_of_method(Lab& lab);
void emulation_on_the_cpu(Lab& lab);

} // namespace splitpoint::bench
