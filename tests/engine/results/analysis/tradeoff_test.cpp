#include "engine/results/analysis/tradeoff.hpp"
#include "tests/engine/results/analysis/made_tradeoff.hpp"
#include "tests/support/suite.hpp"

namespace splitpoint::testing {
namespace {

QString tradeoff_words(const Run& run) {
    return text_of(analysis::tradeoff_text(run, cube_of(1024)));
}

} // namespace

class TradeoffTest : public QObject {
    Q_OBJECT

private slots:
    void the_fastest_that_is_accurate_enough_is_named() {
        QCOMPARE(
            tradeoff_words(made_tradeoff(1e-9)),
            "For an error under 1e-09 on the GPU alone, emulation to 1e-09 (10 moduli) is the fastest: 500 "
            "ms, 2.00x (1.98 to 2.02) the speed of native f64.");
        QVERIFY(
            tradeoff_words(made_tradeoff(0))
                .startsWith("For native accuracy on the GPU alone, emulation at native accuracy (15 moduli) "
                            "is the fastest: 800 ms, 1.25x"));
        QVERIFY(tradeoff_words(sweep_run({1, 2})).isEmpty());
    }

    void an_error_that_was_only_seen_is_told_from_a_bound() {
        const Run run = made_tradeoff(1e-3);
        const analysis::TradeoffAnswer answer = analysis::tradeoff_answers(run).at(0);
        QVERIFY(answer.fastest->precision == Precision::tf32 && !answer.is_promised);
        QVERIFY(text_of(answer.sentence).contains("tf32 is the fastest on these operands"));
        QVERIFY(text_of(answer.detail).contains("To be sure of every element, take emulation to 1e-06"));

        const QString near = tradeoff_words(made_tradeoff(5e-5));
        QVERIFY(near.contains("emulation to 1e-06 (8 moduli) is the fastest:"));
        QVERIFY(near.contains("the error of tf32 is too near the limit"));
    }

    void no_gain_is_claimed_that_the_intervals_do_not_show() {
        QVERIFY(tradeoff_words(made_tradeoff(0, {1, 0.995, 1, 1, 1, 1}))
                    .contains("nothing is clearly faster than native f64: 1.00 s"));
        QVERIFY(tradeoff_words(made_tradeoff(0, {1, 3, 1, 1, 1, 1})).contains("native f64 is the fastest"));
        QVERIFY(tradeoff_words(made_tradeoff(1e-6, {1, 3, 3, 3, 2, 1}))
                    .contains("By comparison, f32 takes 2.00x"));
        // The bound is kept where giving it up gains nothing.
        QVERIFY(tradeoff_words(made_tradeoff(1e-8, {1, 0.8, 0.5, 0.498, 1, 1}))
                    .contains("emulation to 1e-09 (10 moduli) is among the fastest"));

        Run run = made_tradeoff(1e-9);
        for (Alternative& each : alternatives_of(run)) {
            each.timing.interval_s.reset();
        }
        QVERIFY(tradeoff_words(run).contains("nothing is clearly faster than native f64"));
        QVERIFY(tradeoff_words(run).contains("too few samples"));
    }

    void what_was_wrong_or_ran_natively_is_never_the_answer() {
        Run run = made_tradeoff(1e-9, {1, 0.8, 0, 0.4, 0.9, 0.2});
        alternatives_of(run)[1].moduli = 0;
        QCOMPARE(tradeoff_words(run),
                 "For an error under 1e-09 on the GPU alone, only native f64 will do: 1.00 s. The accuracy "
                 "cannot be promised for these operands by emulation at native accuracy. A wrong result came "
                 "from emulation to 1e-09.");
    }

    void native_arithmetic_may_miss_the_accuracy() {
        Run run = made_tradeoff(1e-15, {1, 2, 1, 1, 1, 1});
        alternatives_of(run)[0].element_error = 4e-15;
        QVERIFY(tradeoff_words(run).contains(
            "0.50x (0.49 to 0.51) the speed of native f64, which errs by 4.0e-15"));
        alternatives_of(run)[1].element_error = 2e-15;
        QVERIFY(tradeoff_words(run).contains("nothing is accurate enough"));
    }
};

SPLITPOINT_SUITE(TradeoffTest)

} // namespace splitpoint::testing

#include "tradeoff_test.moc"
