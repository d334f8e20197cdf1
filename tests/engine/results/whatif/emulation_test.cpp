#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/whatif/catalogue.hpp"
#include "engine/results/whatif/emulation.hpp"
#include "engine/results/whatif/problem.hpp"
#include "engine/results/whatif/ranking.hpp"
#include "tests/engine/results/whatif/made_machine.hpp"
#include "tests/support/suite.hpp"

#include <cmath>

namespace splitpoint::testing {
namespace {

using namespace whatif;

constexpr Shape emulated_shape{4096, 4096, 4096};

Plan cube_problem(std::int64_t side, MemoryMode memory = MemoryMode::resident) {
    return {.sizes = {{side, side, side}}, .memory = memory};
}

Contender ranked_sheet(const Card& card, const Plan& problem) {
    return rank(problem, {}, {card}, Criterion::time).contenders.at(0);
}

Contender ranked_sheet(const char* name, const Plan& problem) {
    return ranked_sheet(*catalogue_card(name), problem);
}

EmulatedForecast emulated_on(const MeasuredMachine& machine, const Changes& changes = {},
                             const Shape& shape = emulated_shape) {
    return emulated_forecast(machine, changes, forecast(machine, changes, shape))
        .value_or(EmulatedForecast());
}

double alone_s(const EmulatedForecast& emulated) {
    return seconds_at(emulated.forecast.value_or(Forecast()), 1).value_or(0);
}

/// Its card takes 68.7 ms natively, and 25 ms when it emulates.
Run made_emulating_sweep() {
    Run run = made_sweep();
    run.plan.methods = {Method::native, Method::emulated};
    for (Point& point : run.points) {
        point.setting.method = Method::native;
    }
    Point emulated = run.points.back();
    ++emulated.id;
    emulated.setting.method = Method::emulated;
    emulated.timing = Timing{0.025, Interval{0.0249, 0.0251}, 9};
    emulated.work[1].finish_s = 0.025;
    emulated.work[1].emulated = Emulated{1, 0, 14};
    run.points.push_back(emulated);
    return run;
}

bool is_about(double value, double expected, double tolerance = 0.02) {
    return std::abs(value / expected - 1) < tolerance;
}

} // namespace

class EmulationTest : public QObject {
    Q_OBJECT

private slots:
    /// By Yuki Uchino, with GEMMul8 in its fast mode on 14 moduli: results_04 and results_05 of
    /// https://github.com/UCHINO-Yuki/GEMMul8_numerical_results
    void published_rates_lie_in_their_ranges() {
        for (const auto& [name, side, tflops] : {std::tuple{"A100 SXM 80GB", 8192, 23.2},
                                                 {"A100 SXM 80GB", 16384, 24.8},
                                                 {"RTX 5080", 8192, 15.7}}) {
            const Contender emulated = *ranked_sheet(name, cube_problem(side)).emulated;
            const Interval range = range_like_rate(emulated, emulated.gflops / 1e3).value_or(Interval());
            qInfo("%s at %d: %.1f TFLOP/s, predicted %.1f (%.1f to %.1f)", name, side, tflops,
                  emulated.gflops / 1e3, range.low, range.high);
            QVERIFY(range.low < tflops && tflops < range.high);
        }
    }

    void no_range_passes_the_int8_peak() {
        for (const Card& card : catalogue()) {
            if (card.int8_gops > 0 && card.peak_gflops.contains(Precision::f64)) {
                const Plan problem = cube_problem(8192);
                const Contender emulated = *ranked_sheet(card, problem).emulated;
                QVERIFY(integer_ops(SizedWork(problem, problem.sizes[0])) / 1e9 / card.int8_gops <
                        emulated.range_s.value_or(Interval()).low);
            }
        }
    }

    void a_card_that_cannot_emulate_says_why() {
        const Plan problem = cube_problem(8192);
        QCOMPARE(ranked_sheet("Tesla V100", problem).no_emulation, "no int8 matrix units");
        QCOMPARE(ranked_sheet("RTX 2080", problem).no_emulation, "int8 peak unknown");
        // The operands take 6 GiB of its 12, and their residues more than the rest.
        QCOMPARE(ranked_sheet("RTX 4070", cube_problem(16384)).no_emulation, "too little memory");
        QVERIFY(ranked_sheet("RTX 4070", cube_problem(16384, MemoryMode::pinned)).emulated);

        const Contender single =
            ranked_sheet("RTX 4090", {.precision = Precision::f32, .sizes = problem.sizes});
        QVERIFY(!single.emulated && single.no_emulation.empty());
        QVERIFY(!ranked_sheet("MI300X", problem).emulated->is_runnable);
    }

    void link_memory_accuracy_and_size_count() {
        const MeasuredMachine machine = empty_machine(cube_problem(8192, MemoryMode::pinned));
        const Shape shape = machine.sizes()[0];
        const Card card = *catalogue_card("RTX 4090");
        const double usual_s = alone_s(emulated_on(machine, {card}, shape));
        QVERIFY(alone_s(emulated_on(machine, {.card = card, .link_factor = 0.25}, shape)) > 2 * usual_s);
        const EmulatedForecast capped = emulated_on(machine, {.card = card, .memory_bytes = 1 << 30}, shape);
        QVERIFY(alone_s(capped) > usual_s && capped.sentence.ends_with("out of core."));
        QCOMPARE(ranked_sheet(card, machine.plan).emulated->seconds, usual_s);

        Plan coarse = cube_problem(8192);
        const double fine_s = ranked_sheet(card, coarse).emulated->seconds;
        kinds::accuracy.set(coarse, Scalar(1e-6));
        coarse = problem_like(coarse, coarse.sizes);
        QVERIFY(ranked_sheet(card, coarse).emulated->seconds < 0.7 * fine_s);

        // Only a part of so large a product is simulated.
        const auto gflops_at = [&](std::int64_t side) {
            return ranked_sheet(card, cube_problem(side, MemoryMode::pinned)).emulated->gflops;
        };
        QVERIFY(is_about(gflops_at(200'000), gflops_at(32768), 0.25));
    }

    void the_order_stays_native_and_a_second_verdict_allows_emulation() {
        const std::vector<Card> cards{*catalogue_card("RTX 5090"), *catalogue_card("Tesla V100")};
        const Ranking ranking = rank(cube_problem(8192), {}, cards, Criterion::time);
        QCOMPARE(ranking.contenders[0].name, "Tesla V100");
        QVERIFY(emulated_verdict(ranking, Criterion::time)
                    .starts_with(
                        "With emulation allowed, GeForce RTX 5090 (emulated, predicted) is the fastest"));
        const tables::Table table = ranking_table(ranking, Criterion::time);
        QCOMPARE(table.rows[0].cells[RankingColumn::emulated].text, "no int8 matrix units");
        QVERIFY(table.rows[1].cells[RankingColumn::emulated].text.starts_with("≈"));
    }

    void a_reduced_accuracy_is_in_the_answer() {
        Run run = made_emulating_sweep();
        kinds::accuracy.set(run.plan, Scalar(1e-6));
        QVERIFY(emulated_on(machine_of(run)).sentence.starts_with("With emulation at accuracy 1e-06, "));
        const Ranking ranking =
            rank(problem_like(run.plan, {emulated_shape}), {},
                 {*catalogue_card("RTX 5090"), *catalogue_card("Tesla V100")}, Criterion::time);
        QVERIFY(emulated_verdict(ranking, Criterion::time)
                    .starts_with("With emulation at accuracy 1e-06 allowed, "));
    }

    void a_run_that_emulated_predicts_from_its_own_points() {
        const Run run = made_emulating_sweep();
        const MeasuredMachine machine = machine_of(run);
        const EmulatedForecast own = emulated_on(machine);
        QVERIFY(is_about(alone_s(own), 0.025) && !own.forecast.value_or(Forecast()).fast);
        QVERIFY(alone_s(emulated_on(machine, {.rate_factor = 0.5})) > 0.04);
        QVERIFY(is_about(alone_s(emulated_on(machine, {}, {8192, 8192, 8192})), 0.17, 0.25));
        QVERIFY(forecast(machine, {}, emulated_shape).curve ==
                forecast(machine_of(made_sweep()), {}, emulated_shape).curve);

        const Contender card =
            rank({.sizes = {emulated_shape}}, {&run, 1}, {}, Criterion::time).contenders[0];
        QCOMPARE(card.gflops, 2000.0);
        QVERIFY(card.emulated->seconds == 0.025 && card.emulated->basis == Basis::measured);
    }

    void points_that_ran_natively_or_at_another_accuracy_are_no_measurement() {
        Run run = made_emulating_sweep();
        kinds::accuracy.set(run.plan, Scalar(1e-6));
        const Contender card =
            rank({.sizes = {emulated_shape}}, {&run, 1}, {}, Criterion::time).contenders[0];
        QVERIFY(card.emulated->seconds > 0.03 && card.emulated->basis == Basis::scaled);
        run.points.back().work[1].emulated = Emulated{0, 1, 0};
        QCOMPARE(emulated_on(machine_of(run)).obstacle, "int8 rate not probed");
    }

    void a_run_that_only_emulated_takes_native_times_from_time_against_error() {
        Run run = made_emulating_sweep();
        run.plan.methods = {Method::emulated};
        run.points = {run.points.back()};
        run.studies[0].model = Model{{{.gflops = 30}, {5500, 50e9, 50e9, 1e-5}}};
        QVERIFY_THROWS_EXCEPTION(InputError, machine_of(run));

        run.studies[0].tradeoff = Tradeoff{1, {{.timing = {0.08}}}};
        const MeasuredMachine machine = machine_of(run);
        QVERIFY(!machine.has_cpu());
        QVERIFY(is_about(seconds_at(forecast(machine, {}, emulated_shape), 1).value_or(0), 0.08));
        QVERIFY(is_about(alone_s(emulated_on(machine)), 0.025));
    }

    void a_card_that_never_emulated_gets_a_range_from_a_probe_or_the_catalogue() {
        Run probed = made_probes();
        probed.probes.push_back({.device = "cuda:0", .name = "matrix_int8", .value = 50e3, .unit = "GOP/s"});
        const MeasuredMachine machine = machine_of(made_sweep(), &probed);
        const Interval range =
            range_at(emulated_on(machine).forecast.value_or(Forecast()), 1).value_or(Interval());
        QVERIFY(range.low > integer_ops(machine.anchors[0].sized) / 50e12 && range.high < 0.1);

        const EmulatedForecast listed = emulated_on(machine_of(made_sweep("NVIDIA GeForce RTX 4090")));
        QVERIFY(listed.forecast && listed.forecast->slow && listed.assumption.ends_with("in the catalogue."));
        // This one waits for its link, which no end of the range may pass.
        const Forecast fed =
            emulated_on(machine_of(made_sweep("NVIDIA H100 80GB HBM3")), {}, {16384, 16384, 64})
                .forecast.value_or(Forecast());
        QVERIFY(range_at(fed, 1).value_or(Interval()).low >= 8.0 * 16384 * 16384 / 50e9);
        QCOMPARE(emulated_on(machine_of(made_sweep("Tesla V100"))).obstacle, "no int8 matrix units");
    }
};

SPLITPOINT_SUITE(EmulationTest)

} // namespace splitpoint::testing

#include "emulation_test.moc"
