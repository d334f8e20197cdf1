#include "app/services/exec/calibration_watch.hpp"
#include "app/services/exec/forecast_words.hpp"
#include "db/store.hpp"
#include "engine/results/profile/words.hpp"
#include "engine/results/whatif/catalogue.hpp"
#include "tests/app/services/exec/made_programs.hpp"
#include "tests/engine/results/whatif/made_machine.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

using namespace splitpoint;
using testing::calls_of;
using testing::profiled;

class ForecastTest : public QObject {
    Q_OBJECT

    static constexpr Shape large{4096, 4096, 4096};
    QTemporaryDir folder_;
    const Hardware hardware_ = testing::made_machine().hardware.value_or(Hardware());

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
            profiled({calls_of("dgemm", large, 100, 30), calls_of("dgelsd", {4096, 4096, 16}, 5, 20),
                      calls_of("zgemm", large, 5, 6), calls_of("dgemm", {512, 512, 512}, 100, 0.1)},
                     60);
        const exec::ProgramForecast here = exec::outlook_of(store_with_card(), run, hardware_, {}, {}).here;
        QCOMPARE(reasons_of(here), QStringList({"", "exec does not take this routine",
                                                "nothing like it has been measured in c128",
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
        const Run smaller = profiled({calls_of("dgemm", {500, 500, 500}, 1000, 20)}, 30);
        QVERIFY(!exec::outlook_of(store, smaller, hardware_, {}, {}).here.wants_tuning);
    }

    void a_product_inside_lapack_shortens_the_outer_call_once() {
        const Run run =
            profiled({calls_of("dgeev", {4096}, 1, 10), calls_of("dgeqrf", {4096, 4096}, 1, 3, "dgeev"),
                      calls_of("dgemm", large, 10, 3, "dgeqrf")},
                     12);
        const exec::ProgramOutlook outlook = exec::outlook_of(store_with_card(), run, hardware_, {}, {});
        QVERIFY(std::abs(wall_of(outlook.here) - (9 + 10 * card_s + exec::usual_setup_s)) < 0.01);
        QCOMPARE(QString::fromStdString(outlook.ceiling),
                 "The routines that exec can take are 25% of the program's time, so no GPU could make it "
                 "over 1.33x faster.");
    }

    void a_routine_that_is_offloaded_whole_saves_nothing_more_inside() {
        db::Store store = store_with_card();
        store.insert(testing::made_ends(hardware_, "eigh", {4096}, 4, 0.1));
        const Run run =
            profiled({calls_of("dsyevd", {4096}, 1, 10), calls_of("dgemm", large, 10, 3, "dsyevd")}, 12);
        const exec::ProgramForecast here = exec::outlook_of(store, run, hardware_, {}, {}).here;
        const double copies_s = 2 * 8 * 4096.0 * 4096 / 30e9;
        QVERIFY2(std::abs(wall_of(here) - (2 + 0.1 + copies_s + exec::usual_setup_s)) < 1e-3,
                 here.sentence.c_str());
    }

    void eigenvalues_on_a_fast_card_do_not_grow_with_the_arithmetic() {
        Hardware hardware = hardware_;
        hardware.devices[1].peak_gflops[Precision::f64] = 67'000;
        db::Store store = store_with_card(false);
        store.insert(testing::made_ends(hardware, "eigh", {2048}, 0.76, 0.032));
        const Run run = profiled({calls_of("dsyevd", {4096}, 100, 400)}, 400);
        const auto call_s = [&] {
            return (wall_of(exec::outlook_of(store, run, hardware, {}, {}).here) - exec::usual_setup_s) / 100;
        };
        constexpr double copies_s = 0.009;
        QVERIFY(std::abs(call_s() - 0.135 - copies_s) < 0.01); // An H100's times.
        Run alone = testing::made_ends(hardware, "eigh", {4096}, 4, 0.2);
        alone.points.erase(alone.points.begin());
        store.insert(alone);
        QVERIFY(std::abs(call_s() - 0.2 - copies_s) < 0.001);
    }

    void each_routine_goes_by_its_basis() {
        db::Store store = store_with_card(false);
        store.insert(testing::made_ends(hardware_, "trsm", {2048, 2048}, 0.2, 0.1));
        store.insert(testing::made_ends(hardware_, "lu", {2048}, 0.2, 0.19));
        const Run run = profiled({calls_of("dpotrs", {2048, 2048}, 10, 4), calls_of("dgetri", {2048}, 10, 3),
                                  calls_of("dpotri", {2048}, 10, 2), calls_of("dgesv", {2048, 1}, 10, 2),
                                  calls_of("dpotrf", {2048}, 10, 1), calls_of("dorgqr", {64, 64, 0}, 1, 1)},
                                 20);
        const exec::ProgramForecast here = exec::outlook_of(store, run, hardware_, {}, {}).here;
        QCOMPARE(reasons_of(here).first(5),
                 QStringList({"", "", "the gain is too small for the engine's extra work in this routine",
                              "offloading gained too little at such a size",
                              "nothing like it has been measured in f64"}));
        const double trsm_s = 0.1 + 2 * 8 * 2048.0 * 2048 / 30e9;
        QVERIFY(std::abs(wall_of(here) - (13 + 20 * (2 * trsm_s + 2e-4) + exec::usual_setup_s)) < 1e-3);
    }

    void a_data_sheet_gives_only_a_best_case_for_singular_values() {
        const Run run = profiled({calls_of("dgesdd", {8000, 3000}, 10, 80)}, 81);
        const exec::ProgramForecast card =
            exec::outlook_of(store_with_card(false), run, hardware_, {}, {*whatif::catalogue_card("V100")})
                .cards.at(0);
        QVERIFY2(card.sentence.find("at best") != std::string::npos, card.sentence.c_str());
        const Interval range = card.range_s.value_or(Interval());
        QVERIFY(range.low == wall_of(card) && range.high > 2 * range.low && range.high < 81);
    }

    void only_nvidias_cards_get_eigenvalues_and_singular_values() {
        const Run run =
            profiled({calls_of("dgesdd", {8000, 3000}, 10, 80), calls_of("dsyevd", {4000}, 1, 4)}, 85);
        const exec::ProgramForecast card =
            exec::outlook_of(store_with_card(false), run, hardware_, {}, {*whatif::catalogue_card("MI300X")})
                .cards.at(0);
        QCOMPARE(wall_of(card), 85.0);
        QCOMPARE(
            card.account.value_or(profiles::Account()).reasons,
            std::vector<std::string>(2, "exec takes eigenvalues and singular values only on NVIDIA cards"));
    }

    void a_card_without_the_precision_is_not_predicted_and_comes_last() {
        whatif::Card bare = *whatif::catalogue_card("V100");
        bare.peak_gflops.erase(Precision::f64);
        const Run brief = profiled({calls_of("dgemm", large, 1, 0.3)}, 1);
        const auto cards = exec::outlook_of(store_with_card(false), brief, hardware_, {},
                                            {bare, *whatif::catalogue_card("V100")})
                               .cards;
        QVERIFY(cards.at(0).account && !cards.at(1).account);
        QVERIFY(cards.at(1).sentence.ends_with("has no f64 peak."));
    }

    void what_a_device_lacks_is_not_asked_to_be_tuned() {
        Hardware hardware = hardware_;
        hardware.devices[1].id = "opencl:0";
        const Run run = profiled({calls_of("dsyevd", {4096}, 1, 10)}, 12);
        const exec::ProgramForecast here =
            exec::outlook_of(store_with_card(false), run, hardware, {"cpu", "opencl:0"}, {}).here;
        QVERIFY(!here.wants_tuning);
        QCOMPARE(reasons_of(here), QStringList("opencl:0 has no eigh"));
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
