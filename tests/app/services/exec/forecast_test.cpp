#include "app/services/exec/calibration_watch.hpp"
#include "app/services/exec/forecast_words.hpp"
#include "app/services/exec/tuning.hpp"
#include "db/store.hpp"
#include "engine/core/protocol/routines.hpp"
#include "engine/results/profile/words.hpp"
#include "engine/results/whatif/catalogue.hpp"
#include "tests/engine/results/whatif/made_machine.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

using namespace splitpoint;

class ForecastTest : public QObject {
    Q_OBJECT

    static constexpr Shape large{4096, 4096, 4096};
    QTemporaryDir folder_;
    const Hardware hardware_ = testing::made_machine().hardware.value_or(Hardware());

    static CallGroup calls_of(const std::string& name, Shape shape, std::int64_t count, double seconds,
                              const std::string& within = {}) {
        const Precision precision = offload::routine_types.at(offload::type_letters.find(name.front()));
        return {name, precision, shape, false, within, count, seconds, gemm_flops(shape) + 1};
    }

    static Run profiled(std::vector<CallGroup> calls, double wall_s) {
        Profile profile{.wall_s = wall_s, .calls = std::move(calls)};
        profile.busy_s = std::min(profiles::call_seconds(profile), wall_s);
        return {.profile = profile};
    }

    /// With a card that does the large product in `card_s`, which is too fast for the CPU to join it.
    db::Store store_with_card(bool measured = true) {
        db::Store store(folder_.filePath(QTest::currentTestFunction()).toStdString());
        if (measured) {
            Run run = testing::made_sweep("Card A", gemm_flops(large) / 1e9 / card_s);
            run.plan.memory = MemoryMode::pageable;
            store.insert(run);
        }
        return store;
    }

    static constexpr double card_s = 0.02;

    static double wall_of(const exec::ProgramForecast& forecast) {
        return forecast.account.value_or(profiles::Account()).profile.wall_s;
    }

    static QStringList reasons_of(const exec::ProgramForecast& forecast) {
        QStringList reasons;
        for (const std::string& reason : forecast.account.value_or(profiles::Account()).reasons) {
            reasons << QString::fromStdString(reason);
        }
        return reasons;
    }

private slots:
    void only_what_exec_takes_and_a_rule_covers_gains() {
        const Run run =
            profiled({calls_of("dgemm", large, 100, 30), calls_of("dgesv", {4096, 16}, 5, 20),
                      calls_of("zgemm", large, 5, 6), calls_of("dgemm", {512, 512, 512}, 100, 0.1)},
                     60);
        const exec::ProgramForecast here = exec::outlook_of(store_with_card(), run, hardware_, {}, {}).here;
        QCOMPARE(reasons_of(here),
                 QStringList({"", "exec does not take this routine", "no size has been measured in c128",
                              "smaller or thinner than any measured size"}));
        QVERIFY2(std::abs(wall_of(here) - (30 + 100 * (card_s + 2e-4) + exec::usual_setup_s)) < 0.02,
                 here.sentence.c_str());
        QVERIFY(here.wants_tuning);
    }

    void a_small_size_that_did_not_pay_says_nothing_of_a_large_one() {
        db::Store store = store_with_card(false);
        Run slow = testing::made_sweep("Card A", 10);
        slow.plan.memory = MemoryMode::pageable;
        store.insert(slow);
        for (const std::int64_t side : {5000, 16000}) {
            const Run run = profiled({calls_of("dgemm", {side, side, side}, 1, 20)}, 30);
            const exec::ProgramForecast here = exec::outlook_of(store, run, hardware_, {}, {}).here;
            QCOMPARE(wall_of(here), 30);
            QCOMPARE(here.wants_tuning, side == 16000);
        }
    }

    void a_product_inside_lapack_shortens_the_outer_call_once() {
        const Run run =
            profiled({calls_of("dsyevd", {4096}, 1, 10), calls_of("dgemm", large, 10, 3, "dsyevd")}, 12);
        const exec::ProgramOutlook outlook = exec::outlook_of(store_with_card(), run, hardware_, {}, {});
        QVERIFY(std::abs(wall_of(outlook.here) - (9 + 10 * card_s + exec::usual_setup_s)) < 0.01);
        QCOMPARE(QString::fromStdString(outlook.ceiling),
                 "exec takes only gemm, which is 25% of the program's time, so under exec no GPU could make "
                 "it over "
                 "1.33x faster.");
    }

    void calls_that_overlapped_save_only_their_wall_time() {
        const Run run = profiled({calls_of("dgemm", large, 40, 40)}, 10);
        const exec::ProgramForecast here = exec::outlook_of(store_with_card(), run, hardware_, {}, {}).here;
        QVERIFY(std::abs(wall_of(here) - (40 * card_s + exec::usual_setup_s)) < 0.02);
    }

    void without_runs_only_cards_are_predicted() {
        const Run run =
            profiled({calls_of("dgemm", large, 100, 30), calls_of("dgemm", {8, 8, 8}, 1000, 1e-3)}, 40);
        const db::Store store = store_with_card(false);
        const auto outlook =
            exec::outlook_of(store, run, hardware_, {},
                             {*whatif::catalogue_card("RTX 4090"), *whatif::catalogue_card("V100")});
        QVERIFY(!outlook.here.account && outlook.here.wants_tuning);
        // A V100 has 7 TFLOP/s of f64, and an RTX 4090 1.3.
        QVERIFY(outlook.cards.at(0).card.find("V100") != std::string::npos);
        for (const auto& [index, peak_gflops] : {std::pair{0, 8000}, {1, 1400}}) {
            const exec::ProgramForecast& card = outlook.cards.at(index);
            const Interval range = card.range_s.value_or(Interval());
            QVERIFY(range.low > 10 + 100 * gemm_flops(large) / 1e9 / peak_gflops && range.high < 40);
            QVERIFY(range.low <= wall_of(card) && wall_of(card) < range.high);
            QCOMPARE(reasons_of(card), QStringList({"", "too small or thin to repay the copies"}));
        }
        const exec::ProgramForecast bare = exec::outlook_of(store, run, {}, {}, {}).here;
        QVERIFY(!bare.account && !bare.wants_tuning &&
                bare.sentence.find("no usable GPU") != std::string::npos);
    }

    void tuning_takes_the_few_shapes_that_carry_the_time() {
        const Run run = profiled(
            {calls_of("dgesv", {9000, 1}, 1, 900), calls_of("zgemm", {1024, 1000, 500}, 600, 6),
             calls_of("dgemm", {2000, 2000, 2000}, 100, 4), calls_of("zgemm", {1000, 1024, 512}, 300, 3),
             calls_of("dgemm", {700, 700, 700}, 10, 0.1), calls_of("sgemm", {4, 4, 4}, 90'000'000, 9)},
            1000);
        const std::vector<Plan> plans = exec::tuning_plans(run, {"cpu", "cuda:0"}, 60);
        QCOMPARE(plans.size(), 2U);
        QVERIFY(plans[0].precision == Precision::c128 &&
                plans[0].sizes == std::vector<Shape>({{1000, 1000, 500}}));
        QVERIFY(plans[1].precision == Precision::f64 &&
                plans[1].sizes == std::vector<Shape>({{2000, 2000, 2000}}));
        QVERIFY(plans[0].goal == Goal::find && plans[0].memory == MemoryMode::pageable);
    }

    void a_shape_that_would_take_too_long_is_scaled_down() {
        const Run run = profiled({calls_of("dgemm", {16000, 16000, 8000}, 1, 24)}, 30);
        QVERIFY(exec::tuning_plans(run, {}, 60).at(0).sizes == std::vector<Shape>({{8000, 8000, 4000}}));
    }

    void tuning_needs_the_cpu_and_one_accelerator() {
        Hardware hardware = hardware_;
        hardware.default_devices = {"cpu", "cuda:0"};
        QCOMPARE(exec::tuning_devices(hardware, {}), hardware.default_devices);
        VERIFY_REFUSED(exec::tuning_devices(hardware, {"cuda:0"}), "such as cpu,cuda:0");
        hardware.devices.back().shares_cpu_cores = true;
        VERIFY_REFUSED(exec::tuning_devices(hardware, {}), "no usable GPU");
    }

    void a_long_calibration_is_announced_once() {
        const auto board = std::make_unique<offload::Board>();
        board->calibrating_since_s = offload::clock_s() - 3;
        std::atomic<int> said = 0;
        const exec::CalibrationWatch watch(*board, [&](const std::string& /*news*/) { ++said; });
        QTRY_COMPARE(said.load(), 1);
        QTest::qSleep(600);
        QCOMPARE(said.load(), 1);
    }

    void a_small_part_never_reads_as_the_whole() {
        const Profile profile{.wall_s = 100};
        QStringList shares;
        for (const double seconds : {0.0, 0.01, 4.0, 66.4, 99.6, 99.99, 100.0}) {
            shares << QString::fromStdString(profiles::share_of_wall(profile, seconds));
        }
        QCOMPARE(shares.join(' '), "0% <0.1% 4.0% 66% 99.6% >99.9% 100%");
    }
};

SPLITPOINT_SUITE(ForecastTest)
#include "forecast_test.moc"
