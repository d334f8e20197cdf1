#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/whatif/card_search.hpp"
#include "engine/results/whatif/catalogue.hpp"
#include "engine/results/whatif/forecast.hpp"
#include "engine/results/whatif/problem.hpp"
#include "engine/results/whatif/ranking.hpp"
#include "tests/engine/results/whatif/made_machine.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QRegularExpression>

#include <set>

using namespace splitpoint;
using namespace splitpoint::testing;
using namespace splitpoint::whatif;

class CatalogueTest : public QObject {
    Q_OBJECT

    const Plan problem_{.sizes = {{8192, 8192, 8192}}};

    static QString names_of(const std::vector<Card>& cards) {
        QStringList names;
        for (const Card& card : cards) {
            names << QString::fromStdString(card.name);
        }
        return names.join('|');
    }

    [[nodiscard]] QString verdict_on(const Plan& problem, const char* names) const {
        return QString::fromStdString(
            verdict(rank(problem, {}, sheets_named(catalogue(), names), Criterion::time), Criterion::time));
    }

private slots:
    void every_figure_names_its_source_and_no_card_has_a_price() {
        QVERIFY(catalogue().size() >= 40);
        std::set<std::string> makers;
        for (const Card& card : catalogue()) {
            makers.insert(card.maker);
            QVERIFY(card.price == 0 && card.peak_gflops.contains(Precision::f32));
            std::set<std::string_view> confirmed;
            for (const std::string_view line : split_at(card.source, "\n")) {
                const std::vector<std::string_view> keys = split_at(line.substr(0, line.find(':')), ",");
                confirmed.insert(keys.begin(), keys.end());
            }
            QCOMPARE(confirmed.contains("no_int8_units"), card.lacks_int8_units);
            for (const CardField& field : card_fields()) {
                QVERIFY2(field.get(card).empty() != confirmed.contains(field.key),
                         (card.name + " " + field.key).c_str());
            }
        }
        QVERIFY(makers == (std::set<std::string>{"AMD", "Intel", "NVIDIA"}));
    }

    void no_name_stands_for_two_cards() {
        for (const Card& card : catalogue()) {
            const std::string name = card.maker + " " + card.name;
            QCOMPARE(
                std::ranges::count_if(catalogue(), [&](const Card& each) { return is_name_of(each, name); }),
                1);
            QCOMPARE(catalogue_card(name), &card);
        }
    }

    void names_are_forgiven_data() {
        QTest::addColumn<QString>("meant");
        QTest::newRow("V100") << "Tesla V100";
        QTest::newRow("Tesla V100-SXM2-32GB") << "Tesla V100 SXM";
        QTest::newRow("v100 pcie") << "Tesla V100";
        QTest::newRow("rtx4070ti") << "GeForce RTX 4070 Ti";
        QTest::newRow("4070") << "GeForce RTX 4070";
        QTest::newRow("Nvida Gefroce GTX 1060 6 GiB") << "GeForce GTX 1060";
        QTest::newRow("NVIDIA A100 80GB PCIe") << "A100 PCIe 80GB";
        QTest::newRow("A40") << "A40";
        QTest::newRow("AMD Instinct™ MI 300 X") << "Instinct MI300X";
        QTest::newRow("Intel(R) Arc(TM) B580 Graphics") << "Arc B580";
        QTest::newRow("RTX 6000 Ada Generation") << "RTX 6000 Ada";
        QTest::newRow(" 4090, v100,,RTX 4090 ") << "GeForce RTX 4090|Tesla V100";
    }

    void names_are_forgiven() {
        QFETCH(QString, meant);
        QCOMPARE(names_of(sheets_named(catalogue(), QTest::currentDataTag())), meant);
    }

    void another_model_is_offered_but_never_taken() {
        VERIFY_REFUSED(sheet_named(catalogue(), "H100"), "ambiguous: it may be H100 PCIe or H100 SXM");
        VERIFY_REFUSED(sheet_named(catalogue(), "A100 80GB"), "A100 PCIe 80GB or A100 SXM 80GB");
        VERIFY_REFUSED(sheet_named(catalogue(), "RTX 3080 Ti"), "Did you mean GeForce RTX 2080 Ti");
        VERIFY_REFUSED(sheet_named(catalogue(), "RX 7900"), "Did you mean Radeon RX 7900 XTX?");
        VERIFY_REFUSED(sheet_named(catalogue(), "GTX 1060 3GB"), "no data sheet");
        VERIFY_REFUSED(sheet_named(catalogue(), "NVIDIA"), "card --catalogue");
        VERIFY_REFUSED(sheets_named(catalogue(), std::string(100'000, '7')), "no data sheet");
    }

    void a_search_takes_the_beginnings_of_words() {
        QCOMPARE(names_of(search(catalogue(), "rtx 407")), "GeForce RTX 4070|GeForce RTX 4070 Ti");
        QCOMPARE(names_of(search(catalogue(), "intel b5")), "Arc B570|Arc B580");
        QCOMPARE(search(catalogue(), " ").size(), catalogue().size());
    }

    void the_users_cards_price_and_precede_the_catalogues() {
        const Card mine{.name = "RTX 4090", .peak_gflops = {{Precision::f64, 2000}}};
        const Card with_comma{.name = "V100, used", .peak_gflops = {{Precision::f64, 6000}}};
        const std::vector<Card> sheets = data_sheets({mine, with_comma, {"nvidia v100", 400, 200}});
        QCOMPARE(names_of(sheets_named(sheets, "4090,V100, used,V100")), "RTX 4090|V100, used|Tesla V100");
        QCOMPARE(sheet_named(sheets, "V100").price, 400.0);
        QCOMPARE(sheet_named(sheets, "V100").power_w, 200.0);
        QCOMPARE(sheet_named(sheets, "V100S").price, 0.0);
    }

    void no_range_passes_the_data_sheet() {
        Plan problem = problem_;
        problem.memory = MemoryMode::resident;
        for (const Precision precision : {Precision::f64, Precision::f32, Precision::f16}) {
            problem.precision = precision;
            const Ranking ranking = rank(problem, {}, catalogue(), Criterion::time);
            QCOMPARE(ranking.contenders.size() + ranking.left_out.size(), catalogue().size());
            for (const Contender& each : ranking.contenders) {
                const Interval range = range_like_rate(each, each.gflops).value();
                QVERIFY(range.low < each.gflops && each.gflops <= range.high * (1 + 1e-9));
                QVERIFY(range.high <= card_named(catalogue(), each.name)->peak_gflops.at(precision));
            }
        }
    }

    void a_lead_is_no_surer_than_the_ranges() {
        QVERIFY(
            QRegularExpression(
                R"(^Tesla V100 \(predicted\) is the fastest, [\d.]+x to [\d.]+x ahead of GeForce RTX 4090)")
                .match(verdict_on(problem_, "4090,V100"))
                .hasMatch());
        QCOMPARE(verdict_on(problem_, "4090,5090"), "GeForce RTX 5090 (predicted) is probably the fastest, "
                                                    "but GeForce RTX 4090 (predicted) may match it.");
    }

    void what_if_and_the_ranking_give_one_range() {
        const Run run = made_sweep();
        const Changes changes{.card = sheet_named(catalogue(), "V100")};
        for (const bool has_run : {false, true}) {
            const MeasuredMachine machine = has_run ? machine_of(run) : empty_machine(problem_);
            const Forecast changed = forecast(machine, changes, problem_.sizes[0]);
            const Contender ranked =
                rank(problem_, {&run, has_run}, {changes.card.value()}, Criterion::time).contenders.at(0);
            QVERIFY(range_at(changed, 1) == ranked.range_s && ranked.range_s);
            const std::string text = answer(changed, forecast(machine, {}, problem_.sizes[0]), changes);
            QVERIFY2(text.find("–") != std::string::npos &&
                         text.starts_with(has_run ? "Give the GPU" : "Use the GPU alone"),
                     text.c_str());
        }
    }

    void a_best_case_has_no_slow_end() {
        const Plan problem = problem_like({.workload = "lu"}, problem_.sizes);
        const Ranking ranking = rank(problem, {}, {sheet_named(catalogue(), "V100")}, Criterion::time);
        const std::vector<tables::Cell> cells = ranking_table(ranking, Criterion::time).rows.at(0).cells;
        QVERIFY(cells[RankingColumn::time].text.starts_with("≥") &&
                cells[RankingColumn::rate].text.starts_with("≤"));
    }

    void a_range_has_two_digits_and_one_unit() {
        QCOMPARE(range_text({0.00543, 0.00791}, format_seconds), "5.4–7.9 ms");
        QCOMPARE(range_text({0.8, 1.46}, format_seconds), "0.80–1.5 s");
        QCOMPARE(range_text({0.0997, 0.183}, format_seconds), "100–180 ms");
        QCOMPARE(range_text({0, 19'500}, format_gflops), "≤20 TFLOP/s");
    }
};

SPLITPOINT_SUITE(CatalogueTest)
#include "catalogue_test.moc"
