#include "app/window/plots/page.hpp"
#include "engine/results/charts/describe.hpp"
#include "engine/results/charts/panels.hpp"
#include "tests/app/window/plots/search_run.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

using namespace splitpoint;
using namespace splitpoint::plots;

/// Figures as other programs read them: poppler, and Python with matplotlib.
class PaperTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    const Page column_ = page_presets().at(1).page;

    /// What it printed, errors too.
    QString output_of(const QString& program, const QStringList& arguments) {
        QProcess process;
        process.setWorkingDirectory(folder_.path());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(program, arguments);
        const bool succeeded = process.waitForFinished(240'000) && process.exitCode() == 0;
        return (succeeded ? "" : "Failed: ") + QString(process.readAll());
    }

    QString python(const QStringList& arguments) { return output_of("/usr/bin/python3", arguments); }

    /// Checks the size of the page, and that all text has 8 points and lies on it.
    void check_column(const QString& file) {
        const auto size =
            QRegularExpression(R"(Page size: +([\d.]+) x ([\d.]+))").match(output_of("pdfinfo", {file}));
        QVERIFY(qAbs(size.captured(1).toDouble() / 72 * 2.54 - 8.5) < 0.01);
        QVERIFY(qAbs(size.captured(2).toDouble() / 72 * 2.54 - 6) < 0.01);
        const QString xml = output_of("pdftohtml", {"-xml", "-stdout", "-i", "-zoom", "3", file});
        QSet<QString> sizes;
        for (const auto& font : QRegularExpression("<fontspec [^>]*size=\"(\\d+)\"").globalMatch(xml)) {
            sizes << font.captured(1);
        }
        QCOMPARE(sizes, QSet<QString>{"24"});
        const QRegularExpression word(
            "xMin=\"(\\S+)\" yMin=\"(\\S+)\" xMax=\"(\\S+)\" yMax=\"(\\S+)\">(.*)<");
        for (const auto& box : word.globalMatch(output_of("pdftotext", {"-bbox", file, "-"}))) {
            QVERIFY2(box.captured(1).toDouble() > -1 && box.captured(2).toDouble() > -1 &&
                         box.captured(3).toDouble() < 242 && box.captured(4).toDouble() < 171,
                     qPrintable(box.captured(5)));
        }
        QVERIFY(!output_of("pdffonts", {file}).contains("Type 3"));
    }

private slots:
    void initTestCase() {
        if (output_of("pdfinfo", {"-v"}).startsWith("Failed")) {
            QSKIP("poppler-utils is not installed");
        }
    }

    void a_column_has_its_size_and_font_size() {
        const Run run = testing::search_run();
        const Figure bare{.title = "", .subtitle = ""};
        export_chart(describe({&run}), folder_.filePath("column.pdf"), column_, bare);
        check_column("column.pdf");
        QCOMPARE(shortening_of(describe({&run}), column_, bare), "");
        QVERIFY(shortening_of(describe({&run}), column_, {.title = std::string(500, 'w'), .subtitle = ""})
                    .contains("the title"));
        VERIFY_REFUSED(export_chart(describe({&run}), folder_.filePath("a.pdf"), {column_.size, 192, 40}),
                       "no room for the plot");
    }

    void the_script_draws_the_same_data_and_keeps_text_as_text() {
        if (python({"-c", "import matplotlib.figure"}).startsWith("Failed")) {
            QSKIP("python3-matplotlib is not installed");
        }
        const std::string text = "$5 \\x{ $\"\"\"+'";
        Run run = testing::sample_run();
        run.annotation.notes = "Point #1: n" + text;
        export_chart(describe({&run}), folder_.filePath("one.py"), column_,
                     {.title = "",
                      .subtitle = "ß" + text,
                      .x_label = "x" + text,
                      .renamed = {{"size 1024", "_" + text}}});
        QCOMPARE(python({"one.py"}), "");
        check_column("one.pdf");
        const QString printed = output_of("pdftotext", {"-raw", "one.pdf", "-"}).remove(' ');
        for (const char* first : {"ß", "x", "_", "n"}) {
            QVERIFY2(printed.contains(QString::fromStdString(first + text).remove(' ')), qPrintable(printed));
        }
        QCOMPARE(python({"-c", "import one, matplotlib; matplotlib.rcParams.update(one.SETTINGS);"
                               "print(one.draw().axes[0].lines[1].get_xydata().tolist())"}),
                 "[[0.0, 40.0], [25.0, nan], [50.0, 20.0], [75.0, 10.0], [100.0, 15.0]]\n");
    }

    void the_script_draws_every_kind_of_chart() {
        if (python({"-c", "import matplotlib.figure"}).startsWith("Failed")) {
            QSKIP("python3-matplotlib is not installed");
        }
        const Run sweep = testing::sample_run();
        const Run search = testing::search_run();
        const std::vector<std::pair<Chart, const char*>> charts{
            {describe({&search}, {View::heat_map}), "Time relative to the best"},
            {describe({&sweep}, {View::timeline}), "done after"},
            {small_multiples({.title = "Both"}, {describe({&sweep}), describe({&search})}), "99%"}};
        for (const auto& [chart, words] : charts) {
            export_chart(chart, folder_.filePath("kind.py"));
            QCOMPARE(python({"kind.py", "other.pdf"}), "");
            QVERIFY2(output_of("pdftotext", {"other.pdf", "-"}).contains(words), words);
        }
    }
};

SPLITPOINT_SUITE(PaperTest)
#include "paper_test.moc"
