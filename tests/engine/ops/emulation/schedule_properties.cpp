#include "engine/ops/gemm/planner/tiling.hpp"
#include "engine/ops/gemm/problem.hpp"
#include "tests/engine/ops/emulation/properties.hpp"

#include <QTest>

namespace splitpoint::testing {
namespace {

constexpr ops::gemm::Costs some_card{.flops_per_s = 60e12,
                                     .upload_bytes_per_s = 45e9,
                                     .download_bytes_per_s = 55e9,
                                     .command_s = 3e-6,
                                     .integer_ops_per_s = 1e15,
                                     .memory_bytes_per_s = 2e12};

/// Cuts the result at random, and deals the pieces out in any order.
std::vector<Rect> any_pieces(Dice& dice, const Rect& result) {
    std::vector<Rect> pieces{result};
    for (std::int64_t cuts = dice.between(0, 6); cuts > 0; --cuts) {
        Rect& first = pieces[dice.between(0, std::ssize(pieces) - 1)];
        Rect second = first;
        const auto side = dice.flip() ? &Rect::rows : &Rect::columns;
        if ((first.*side).size() > 1) {
            (first.*side).end = (second.*side).begin =
                dice.between((first.*side).begin + 1, (first.*side).end - 1);
            pieces.insert(pieces.begin() + dice.between(0, std::ssize(pieces)), second);
        }
    }
    return pieces;
}

} // namespace

void check_large_tiles(execute::Machine& machine) {
    for (const Precision precision : {Precision::f64, Precision::c128}) {
        // A card's kernel depends on the tile: this one goes round its stages, and the thin one is no batch.
        for (const Shape& shape : {Shape{531, 601, 45}, Shape{270, 150, 700}, Shape{9000, 120, 20}}) {
            Specimen specimen({.precision = precision, .sizes = {shape}}, machine);
            QCOMPARE(specimen.run(specimen.tiles(9000)).emulated.value_or(Emulated{}).fraction, 1.0);
            QVERIFY(specimen.error() <= few_roundoffs);
        }
    }
}

void check_tilings(execute::Machine& machine, int rounds) {
    Dice dice(103);
    bool reused_rooms = false;
    bool cut_along_k = false;
    for (int round = 0; round < rounds; ++round) {
        Plan plan = any_plan(dice, {dice.between(20, 70), dice.between(20, 70), dice.between(130, 400)});
        const Route route = dice.one_of({Route::pinned, Route::staged, Route::staged, Route::driver});
        plan.memory = route == Route::pinned ? MemoryMode::pinned : MemoryMode::pageable;
        Specimen specimen(plan, machine);
        const kernels::Gemm& call = specimen.call();
        const auto run = [&](const Recipe& recipe) {
            return specimen.run(recipe, any_pieces(dice, specimen.result()),
                                recipe.tiling.resident ? Route::driver : route);
        };

        Recipe in_core = specimen.tiles(dice.one_of({16, 24, 64}));
        in_core.tiling.resident = round % 3 == 1;
        in_core.tiling.native_depth = round % 3 == 2 ? dice.between(1, 90) : 0;
        const DeviceWork whole = run(in_core);
        QVERIFY2(specimen.error() <= few_roundoffs, qPrintable(QString("in core, round %1").arg(round)));
        QCOMPARE(whole.emulated.value_or(Emulated{}).fraction,
                 1 - 1.0 * in_core.tiling.native_depth / call.k);
        QCOMPARE(whole.uploaded_bytes + whole.downloaded_bytes, whole.minimum_bytes);
        QVERIFY(!whole.out_of_core);

        const std::int64_t cap = dice.between(330, 520) * 1024 * element_parts(plan.precision);
        const auto streamed = ops::gemm::tune_tiles(call, {specimen.result()}, {},
                                                    {some_card, {cap, cap}, in_core.compute_lanes});
        if (!streamed) {
            QFAIL("no tiling fits");
        }
        const DeviceWork capped = run(*streamed);
        QVERIFY2(specimen.error() <= few_roundoffs, qPrintable(QString("out of core, round %1").arg(round)));
        QCOMPARE(capped.emulated.value_or(Emulated{}).fraction, 1.0);
        QVERIFY(capped.memory_bytes <= cap);
        reused_rooms = reused_rooms || streamed->tiling.rooms_for_a * streamed->tiling.tile.m < call.m;
        cut_along_k = cut_along_k || streamed->tiling.tile.k < call.k;
    }
    QVERIFY(reused_rooms && cut_along_k);
}

void check_splits(execute::Machine& machine, MemoryMode memory, std::int64_t cap_bytes, std::uint64_t seed) {
    Dice dice(seed);
    Plan plan = any_plan(dice, {dice.between(60, 90), dice.between(60, 90), dice.between(130, 200)});
    plan.memory = memory;
    Specimen specimen(plan, machine);
    ops::Divider divider = divider_of(specimen.operands(), plan, machine, ops::gemm::Emulation{});
    for (const int chunks : {0, 0, 16, 256}) {
        const auto trial =
            divider.prepare({.strategy = chunks > 0 ? Strategy::dynamic : Strategy::static_split,
                             .shares = dice.shares(machine.size()),
                             .chunks = chunks});
        trial->execute(execute::Purpose::trace);
        const execute::Execution execution = trial->execute(execute::Purpose::check);
        QVERIFY2(
            specimen.error() <= few_roundoffs,
            qPrintable(QString("%1 with seed %2 and %3 chunks").arg(specimen.error()).arg(seed).arg(chunks)));
        for (const DeviceWork& work : execution.work) {
            QCOMPARE(work.emulated.value_or(Emulated{}).fraction, work.share > 0 ? 1.0 : 0.0);
            QVERIFY(cap_bytes == 0 || work.memory_bytes <= cap_bytes);
        }
    }
}

} // namespace splitpoint::testing
