#include "engine/core/types/unsuitable.hpp"
#include "tests/engine/ops/emulation/properties.hpp"
#include "tests/support/suite.hpp"

namespace splitpoint::testing {

class TilesTest : public QObject {
    Q_OBJECT

private slots:
    void every_tiling_is_right_on_the_cpu() { check_tilings(*Rig({"cpu"}).machine, 20); }
    void every_tiling_is_right_in_any_allowed_order() { check_tilings(*Rig({"sim:0"}).machine, 60); }

    void splits_are_right_and_within_the_cap() {
        std::uint64_t seed = 0;
        for (const MemoryMode memory : {MemoryMode::pinned, MemoryMode::pageable, MemoryMode::resident}) {
            check_splits(*Rig({"cpu", "sim:0"}).machine, memory, 0, ++seed);
        }
        for (const MemoryMode memory : {MemoryMode::pinned, MemoryMode::pageable}) {
            constexpr std::int64_t cap = 900 << 10;
            const Rig rig({"sim:0", "cpu", "sim:1"}, cap);
            check_splits(*rig.machine, memory, cap, ++seed);
            QVERIFY(rig.gpus[0].peak_bytes <= cap && rig.gpus[1].peak_bytes <= cap);
        }
    }

    void in_core_each_panel_is_converted_once() {
        const Rig rig({"sim:0"});
        Specimen specimen({.sizes = {{64, 48, 512}}}, *rig.machine);
        specimen.run(specimen.tiles(16), {{{0, 20}, {0, 48}}, {{20, 64}, {7, 48}}, {{20, 64}, {0, 7}}});
        QVERIFY(specimen.error() <= few_roundoffs);
        QCOMPARE(rig.gpus[0].conversions, 4 + 3);
    }

    /// The first piece reads only the end of a panel, and the short last panel takes only the start of its
    /// room.
    void a_room_is_kept_until_its_last_tile_is_done() {
        const kernels::Gemm product{.m = 20, .n = 16, .k = 64};
        const Recipe one_room{
            .form = ops::gemm::Form::tiles, .compute_lanes = 2, .tiling = {.tile = {16, 16, 64}}};
        const auto planner = make_planner(product, ops::gemm::result_of(product), one_room);
        planner->append({{8, 16}, {0, 16}});
        const int download = planner->graph().size() - 1;
        planner->append({{16, 20}, {0, 16}});
        const schedule::Graph& graph = planner->graph();
        QCOMPARE(graph[download + 1].activity, Activity::upload);
        QCOMPARE(std::ranges::count(graph.waits(download + 1), download - 1), 1);
    }

    void held_panels_are_fetched_ahead_and_only_once() {
        const Rig rig({"sim:0"});
        Specimen specimen({.sizes = {{64, 64, 256}}}, *rig.machine);
        Recipe recipe{.form = ops::gemm::Form::tiles, .compute_lanes = 2};
        const auto run_with = [&](int rooms) {
            recipe.tiling = {.tile = {16, 16, 128},
                             .block_rows = 2,
                             .block_columns = 4,
                             .held_rows = 2,
                             .held_columns = 4,
                             .rooms_for_a = rooms,
                             .rooms_for_b = 2};
            return specimen.run(recipe).uploaded_bytes;
        };
        const std::int64_t without = run_with(2);
        QCOMPARE(run_with(4), without);
        QVERIFY(specimen.error() <= few_roundoffs);
        const auto planner = plan(specimen.call(), {specimen.result()}, recipe);
        int panels_of_a = 0;
        int tiles = 0;
        for (const schedule::Task& task : planner->graph().tasks()) {
            panels_of_a += task.activity == Activity::upload && task.c.store == 0 && tiles < 8 ? 1 : 0;
            tiles += !task.copies() && task.amount() > 0 ? 1 : 0;
        }
        QCOMPARE(panels_of_a, 3); // The first pass's two, and one of the second's.
    }

    void the_simulated_gpu_notices_missing_waits() {
        Rig rig({"sim:0"});
        rig.gpus[0].ignores_waits = true;
        Specimen specimen({.sizes = {{64, 64, 64}}}, *rig.machine);
        specimen.run(specimen.tiles(16));
        QVERIFY(specimen.error() > 1e-3);
    }

    void a_card_without_integer_units_gives_its_reason() {
        Rig rig({"sim:0"});
        rig.gpus[0].has_integer_units = false;
        Specimen specimen({.sizes = {{8, 8, 8}}}, *rig.machine);
        std::string reason;
        try {
            specimen.run(specimen.tiles(16));
        } catch (const Unsuitable& refusal) {
            reason = refusal.what();
        }
        QCOMPARE(reason, "this card lacks int8 matrix units");
    }
};

SPLITPOINT_SUITE(TilesTest)

} // namespace splitpoint::testing

#include "tiles_test.moc"
