#include "engine/results/analysis/device_order.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/results/whatif/forecast.hpp"
#include "engine/results/whatif/predicted_curve.hpp"
#include "engine/results/whatif/problem.hpp"
#include "engine/results/whatif/ranking.hpp"
#include "tests/engine/results/whatif/made_machine.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/suite.hpp"

#include <cmath>

using namespace splitpoint;
using namespace splitpoint::testing;
using namespace splitpoint::whatif;

#define VERIFY_AT_MOST(value, bound)                                                                         \
    QVERIFY2((value) <= (bound) * (1 + 1e-9), qPrintable(QString("%1 > %2").arg(value).arg(bound)))

namespace {

/// What made_probes() finds.
constexpr double cpu_peak_gflops = 640;
constexpr double link_peak_bytes_per_s = 50e9;

double spread_between(Dice& dice, double low, double high) {
    return low * std::pow(high / low, dice.fraction());
}

Card some_sheet(double peak_gflops) {
    return {.name = "Sheet",
            .peak_gflops = {{Precision::f64, peak_gflops}},
            .memory_bytes = std::int64_t{24} << 30,
            .memory_bytes_per_s = 1e12,
            .link = "pcie4x16"};
}

/// A run whose points respect the peaks, and whose calibration is off to either side, as real ones are.
struct Specimen {
    Specimen(Dice& dice, const std::string& workload, bool on_cpu_cores)
        : card_peak_gflops(spread_between(dice, 100, 70'000)) {
        const std::int64_t side = dice.one_of({512, 2048, 8192});
        const bool is_thin = workload == "gemm" && dice.flip();
        run.plan = problem_like({.workload = workload}, {{side, side, is_thin ? 64 : side}});
        run.plan.devices = {"cpu", "cuda:0"};
        run.plan.threads = 16;
        run.hardware.value().devices[1].shares_cpu_cores = on_cpu_cores;
        probed = made_probes(card_peak_gflops / 2500);
        const SizedWork sized(run.plan, run.plan.sizes[0]);
        const double cpu_gflops = cpu_peak_gflops * spread_between(dice, 0.2, 0.95);
        const double card_gflops = card_peak_gflops * spread_between(dice, 0.4, 0.98);
        const double link = link_peak_bytes_per_s * spread_between(dice, 0.3, 0.98);
        const std::vector<MethodTraits>& methods = kind_of(run.plan).methods;
        for (const double share : {0.0, 0.35, 0.7, 0.99, 1.0}) {
            if (share < 1 && dice.flip()) {
                continue;
            }
            const double crowding = on_cpu_cores && share > 0 ? spread_between(dice, 1, 12) : 1;
            const double cpu_s = (1 - share) * sized.flops / cpu_gflops / 1e9 * crowding;
            const double card_s =
                share * (sized.flops / card_gflops / 1e9 + dice.fraction() * sized.bytes() / link);
            run.points.push_back(
                {.id = static_cast<int>(run.points.size()),
                 .setting = {.shape = sized.shape,
                             .shares = {1 - share, share},
                             .method = methods.empty() || methods.front().on_request ? Method::none
                                                                                     : methods.front().id},
                 .timing = Timing{std::max(cpu_s, card_s)},
                 .work = {{.share = 1 - share, .finish_s = cpu_s}, {.share = share, .finish_s = card_s}}});
        }
        const auto off = [&](double rate) { return rate * spread_between(dice, 0.6, 1.2); };
        run.studies = {{sized.shape, Model{{{.gflops = off(cpu_gflops)},
                                            {off(card_gflops), off(link), off(link), 1e-5}}}}};
    }

    double card_peak_gflops;
    Run run = made_machine();
    Run probed;
};

} // namespace

class BoundsTest : public QObject {
    Q_OBJECT

    static void add_seeds() {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < 40; ++seed) {
            QTest::addRow("%d", seed) << seed;
        }
    }

private slots:
    void no_prediction_passes_a_peak_data() { add_seeds(); }

    void no_prediction_passes_a_peak() {
        QFETCH(int, seed);
        Dice dice(seed);
        const Specimen specimen(dice, dice.one_of({"gemm", "gemm", "lu", "cholesky", "gemv"}), false);
        const MeasuredMachine machine = machine_of(specimen.run, &specimen.probed);
        const std::int64_t side = dice.one_of({256, 2048, 16384});
        const SizedWork sized(machine.plan, problem_like(machine.plan, {{side, side, side}}).sizes[0]);
        const CardCost stored = cost_of(machine, {}, sized).value();
        VERIFY_AT_MOST(stored.gflops, specimen.card_peak_gflops);
        VERIFY_AT_MOST(stored.upload_bytes_per_s, link_peak_bytes_per_s);

        const Changes changes{.card = dice.flip() ? std::nullopt
                                                  : std::optional(some_sheet(specimen.card_peak_gflops)),
                              .rate_factor = dice.one_of({0.1, 1.0, 3.0}),
                              .link_factor = dice.one_of({1.0, 1000.0}),
                              .cores = dice.one_of({4, 16, 64}),
                              .cards = dice.one_of({1, 3})};
        const Forecast changed = forecast(machine, changes, sized.shape);
        QVERIFY(changed.curve.size() > 100);
        for (const auto& [share, seconds] : changed.curve) {
            QVERIFY(seconds > 0 && std::isfinite(seconds));
            const double gflops = sized.flops / seconds / 1e9;
            VERIFY_AT_MOST(share * gflops, specimen.card_peak_gflops * changes.rate_factor * changes.cards);
            VERIFY_AT_MOST((1 - share) * gflops, cpu_peak_gflops * std::max(1, changes.cores.value() / 16));
        }
    }

    void a_thin_product_does_not_overstate_the_rate() {
        Run run = made_sweep();
        run.hardware.value().devices[1].peak_gflops = {{Precision::f64, 2500}};
        run.studies[0].shape = {32768, 32768, 64};
        for (Point& point : run.points) {
            point.setting.shape = run.studies[0].shape; // As much work as the sweep's cube.
        }
        run.studies[0].model = Model{{{.gflops = 500}, {2000, 1e12, 1e12, 1e-5}}};
        const MeasuredMachine machine = machine_of(run);
        QCOMPARE(cost_of(machine, {}, machine.anchors[0].sized).value().gflops, 2500.0);
        QCOMPARE(seconds_at(forecast(machine, {}, run.studies[0].shape), 1).value(),
                 run.points[4].timing.value().median_s);
    }

    void a_slice_stays_under_its_part_of_the_peak() {
        Run run = made_sweep();
        DeviceInfo& card = run.hardware.value().devices[1];
        card.compute_units = 100;
        card.peak_gflops = {{Precision::f64, 2100}};
        run.studies[0].model = Model{{{.gflops = 500}, {2600, 50e9, 50e9, 1e-5}}};
        const MeasuredMachine machine = machine_of(run);
        const SizedWork& sized = machine.anchors[0].sized;
        QCOMPARE(cost_of(machine, {.slice = 2}, sized).value().gflops, 42.0);
        VERIFY_AT_MOST(
            sized.flops / seconds_at(forecast(machine, {.slice = 2}, sized.shape), 1).value() / 1e9, 42.0);
    }

    void a_data_sheets_small_chain_owes_no_delay_to_the_stored_card() {
        Run run = made_sweep();
        run.plan.workload = "small-chain";
        const Plan problem = problem_like(run.plan, {{10, 10, 10}});
        MeasuredMachine machine = empty_machine(problem);
        machine.card = run.hardware.value().devices[1];
        const auto sheet_s = [&](double stored_delay_s) {
            machine.anchors[0].card = CardCost{100, 50e9, 50e9, 0.9, stored_delay_s, std::int64_t{16} << 30};
            return card_alone(machine, {.card = some_sheet(1000)}, machine.anchors[0].sized).value().seconds;
        };
        QCOMPARE(sheet_s(1e-3), sheet_s(1e-5));
    }

    void a_disturbed_probe_is_no_peak() {
        const Run probed = made_probes(0.3);
        const MeasuredMachine machine = machine_of(made_sweep(), &probed);
        QCOMPARE(cost_of(machine, {}, machine.anchors[0].sized).value().peak_gflops, unknown_peak);
    }

    void a_real_card_does_not_crowd_the_cpu_data() { add_seeds(); }

    void a_real_card_does_not_crowd_the_cpu() {
        QFETCH(int, seed);
        Dice dice(seed);
        const Specimen specimen(dice, dice.one_of({"gemm", "lu", "gemv"}), true);
        const MeasuredMachine machine = machine_of(specimen.run);
        const SizedWork& sized = machine.anchors[0].sized;
        const Changes changes{.card = some_sheet(spread_between(dice, 1000, 50'000))};
        const Forecast changed = forecast(machine, changes, sized.shape);
        const double cpu_s = changed.cpu_alone_s.value();
        QCOMPARE(cpu_s, forecast(machine, {}, sized.shape).cpu_alone_s.value());
        for (const auto& [share, seconds] : changed.curve) {
            VERIFY_AT_MOST(seconds, std::max(cpu_s, changed.card_alone.value().seconds));
        }
        // Nor is it fed at the speed at which the CPU copied to itself.
        QVERIFY(cost_of(machine, changes, sized) == cost_of(changes.card.value(), sized));
    }

    void a_data_sheets_factorization_owes_nothing_to_other_cards_data() { add_seeds(); }

    void a_data_sheets_factorization_owes_nothing_to_other_cards() {
        QFETCH(int, seed);
        Dice dice(seed);
        const Specimen specimen(dice, dice.one_of({"lu", "cholesky"}), dice.flip());
        const Plan problem = problem_like(specimen.run.plan, {{4096, 4096, 4096}});
        const Card sheet = some_sheet(30'000);
        const auto ranked_s = [&](const std::vector<Run>& runs) {
            const Ranking ranking = rank(problem, runs, {sheet}, Criterion::time);
            return std::ranges::find(ranking.contenders, "Sheet", &Contender::name)->seconds;
        };
        QCOMPARE(ranked_s({specimen.run, specimen.probed}), ranked_s({}));
        const Forecast changed =
            forecast(machine_of(specimen.run, &specimen.probed), {.card = sheet}, problem.sizes[0]);
        QCOMPARE(seconds_at(changed, 1).value(), ranked_s({}));
    }

    void a_point_has_one_prediction_data() { add_seeds(); }

    void a_point_has_one_prediction() {
        QFETCH(int, seed);
        Dice dice(seed);
        const Specimen specimen(dice, dice.one_of({"gemm", "gemv"}), dice.flip());
        const Run& run = specimen.run;
        const Shape shape = run.plan.sizes[0];
        const Run swapped = analysis::mirrored(run, {"cuda:0", "cpu"}).value();
        const Forecast stored = forecast(machine_of(run), {}, shape);
        const double share = dice.fraction();
        const double seconds = seconds_at(stored, share).value();
        QCOMPARE(analysis::predict({.curve = predicted_curve(run, shape)}, share).value(), seconds);
        const double mirrored_s =
            analysis::predict({.curve = predicted_curve(swapped, shape)}, 1 - share).value();
        VERIFY_AT_MOST(std::abs(mirrored_s / seconds - 1), 1e-9);

        const Plan problem = problem_like(run.plan, {{3000, 3000, 3000}});
        const Forecast scaled = forecast(machine_of(run, &specimen.probed), {}, problem.sizes[0]);
        const std::vector<Run> runs{run, specimen.probed};
        const Ranking ranking = rank(problem, runs, {}, Criterion::time);
        QCOMPARE(ranking.contenders.size(), 2U);
        for (const Contender& device : ranking.contenders) {
            QCOMPARE(device.seconds, seconds_at(scaled, is_cpu(device.device) ? 0 : 1).value());
        }
    }
};

SPLITPOINT_SUITE(BoundsTest)
#include "bounds_test.moc"
