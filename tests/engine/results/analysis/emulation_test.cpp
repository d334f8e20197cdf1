#include "engine/core/plan/emulation.hpp"
#include "engine/results/analysis/compare.hpp"
#include "engine/results/analysis/emulation_gain.hpp"
#include "tests/engine/results/analysis/made_emulation.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;
using namespace splitpoint::testing;

class EmulationTest : public QObject {
    Q_OBJECT

    static Run duel(double emulated_s, double accuracy = 0, Emulated on_gpu = {1, 0, 15}) {
        Run run = run_with_both_methods(accuracy);
        add_method(run, 1024, Method::native, {3, 0.3});
        add_method(run, 1024, Method::emulated, {9, emulated_s}, on_gpu);
        return run;
    }

    static QString headline(const Run& run) { return text_of(analysis::verdicts_of(run).at(0).sentence); }

    static QStringList warnings(const Run& baseline, const Run& other) {
        QStringList codes;
        for (const Warning& warning : analysis::compare(baseline, other).warnings) {
            codes << text_of(warning.code);
        }
        return codes;
    }

private slots:
    void the_headline_says_by_how_much_and_at_what_accuracy() {
        QCOMPARE(headline(duel(0.2, 1e-8)),
                 "Use the GPU alone with emulation, 15x faster than the CPU alone with native arithmetic, in "
                 "f64 at accuracy 1e-08; emulation is 1.5x faster than native arithmetic");
        QCOMPARE(headline(duel(0.6, 1e-8)),
                 "Use the GPU alone with native arithmetic, 10x faster than the CPU alone, in f64; emulation "
                 "at accuracy 1e-08 is 2.0x slower than that");
        QVERIFY(headline(duel(0.299)).endsWith("in f64; emulation cannot be told from native arithmetic"));
    }

    void each_method_counts_at_its_own_best_share() {
        Run run = run_with_both_methods();
        add_method(run, 1024, Method::native, {1, 0.5, 1});
        add_method(run, 1024, Method::emulated, {9, 0.5, 0.25});
        QCOMPARE(analysis::emulation_gain(run, cube_of(1024)).value_or(analysis::Ratio{}).value, 2.0);
        const QString detail = text_of(analysis::verdicts_of(run).at(0).detail);
        QVERIFY2(
            detail.endsWith("Native arithmetic does best with 50% on the GPU, in 500 ms, and emulation (15 "
                            "moduli) with the GPU alone, in 250 ms."),
            qPrintable(detail));
    }

    void the_detail_does_not_repeat_the_headline() {
        Run run = run_with_both_methods();
        add_method(run, 1024, Method::native, {9, 4, 1});
        add_method(run, 1024, Method::emulated, {9, 2, 0.5});
        QCOMPARE(text_of(analysis::verdicts_of(run).at(0).detail),
                 "The best split, 50% on the GPU, runs at 0.25x (0.25 to 0.25) the speed of the GPU alone. "
                 "Native arithmetic takes 1.00 s, and emulation (15 moduli) 500 ms.");
        QVERIFY(analysis::verdicts_of(duel(0.2, 0, {0.5, 0, 15}))
                    .at(0)
                    .detail.ends_with("and emulation 200 ms. That point was 50% emulated, with up to 15 "
                                      "moduli; 50% native, as that ends sooner."));
    }

    void a_point_that_fell_back_does_not_read_as_emulated() {
        const Run run = duel(0.29, 1e-8, {0, 1, 0});
        QCOMPARE(method_that_ran(run.points[3]), Method::native);
        QCOMPARE(emulation_note(run.points[3]), " (ran natively)");
        QVERIFY2(headline(run).startsWith("Use the GPU alone with native arithmetic in place of emulation"),
                 qPrintable(headline(run)));
        QVERIFY(headline(run).endsWith("is 31x slower than native arithmetic"));
        QVERIFY(warnings(duel(0.2, 1e-8), run).contains("ran-natively"));
    }

    void a_partly_native_point_says_how_much_and_why() {
        Run run = run_with_both_methods();
        add_method(run, 1024, Method::emulated, {9, 1, 2}, {0.5, 0.25, 16});
        QCOMPARE(emulation_note(run.points[1]), " (25%, 16 moduli)");
        QCOMPARE(
            emulation_account(run.points[1]),
            "25% emulated, with up to 16 moduli; 62.5% native, as that ends sooner; 12.5% native, as the "
            "operands hold NaN, Inf, or extreme or widely spread exponents");
        QVERIFY(native_label(run.points[1]) && !native_label(run.points[0]));
    }

    void emulation_pays_from_the_size_after_its_last_loss() {
        Run run = run_with_both_methods();
        for (const auto& [side, seconds] : {std::pair{256, 0.5}, {512, 2.0}, {1024, 0.9}, {2048, 0.5}}) {
            add_method(run, side, Method::native, {9, 1});
            add_method(run, side, Method::emulated, {9, seconds});
        }
        const auto finding = [&] {
            return analysis::emulation_crossover(run).value_or(analysis::Crossover{}).sentence;
        };
        QCOMPARE(finding(), "Emulation pays from size 1024 up");
        run.points.resize(8);
        QCOMPARE(finding(), "Emulation does not pay at the largest size measured, 512");
        QStringList labels;
        for (const analysis::Trend& trend : analysis::trends_of(run)) {
            labels << text_of(trend.label);
        }
        QCOMPARE(labels.join("; "), "best; cpu alone, native; cpu alone, emulated; cuda:0 alone, native; "
                                    "cuda:0 alone, emulated");
    }

    void naming_the_int8_units_does_not_make_another_machine() {
        const auto with = [](const char* units) {
            Hardware hardware = some_hardware();
            hardware.devices[0].kernel += units;
            return hardware;
        };
        QVERIFY(analysis::hardware_differences(with(", int8 on AMX"), with("")).empty());
        QVERIFY(analysis::hardware_differences(with(", int8 on AMX"), with(", int8 on plain vectors")) ==
                std::vector<analysis::Difference>({{"int8 units", "AMX", "plain vectors"}}));
    }

    void a_native_point_meets_one_without_a_method() {
        Run older = sweep_run({3, 0.3});
        older.hardware = some_hardware();
        const analysis::Comparison comparison = analysis::compare(older, duel(0.6));
        QCOMPARE(comparison.points.size(), 2U);
        QVERIFY(comparison.optima.at(0).sentence.starts_with("The optimum stayed at 100%;"));
        QVERIFY(!warnings(older, duel(0.2)).contains("different-accuracy"));
        QVERIFY(warnings(older, duel(0.2, 1e-8)).contains("different-accuracy"));
        QVERIFY(warnings(duel(0.2), duel(0.2, 1e-8)).contains("different-accuracy"));
    }
};

SPLITPOINT_SUITE(EmulationTest)
#include "emulation_test.moc"
