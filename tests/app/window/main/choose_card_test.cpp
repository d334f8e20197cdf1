#include "app/window/hardware/page.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "tests/app/window/main/desk.hpp"
#include "tests/engine/results/whatif/made_machine.hpp"
#include "tests/support/suite.hpp"

#include <QApplication>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTreeWidget>

using namespace splitpoint;
using namespace splitpoint::testing;

/// "Which card should I buy for f64? I own none.", in the real window.
class ChooseCardTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Desk> desk_;

    [[nodiscard]] hardware::Page& page() const { return desk_->window().hardware_page(); }
    [[nodiscard]] QTableView& table() const { return desk_->widget<QTableView>("rank-table"); }
    [[nodiscard]] QString cell(int row, int column) const {
        return table().model()->index(row, column).data().toString();
    }

    void open() const {
        desk_->open();
        desk_->window().show_page(window::Page::hardware);
        page().choose_cards();
    }

    void pick(const QString& box, const QString& text) const {
        auto& choices = desk_->widget<QComboBox>(box);
        choices.setCurrentText(text);
        emit choices.activated(choices.currentIndex());
    }

    void enter(const QString& field, const QString& text) const {
        desk_->type(field, text);
        QTest::keyClick(&desk_->widget<QLineEdit>(field), Qt::Key_Return);
    }

    /// Returns the sources that the form showed.
    QString enter_price(int row, const QString& price) {
        QString sources;
        QTimer::singleShot(0, this, [&] {
            const QWidget* dialog = QApplication::activeModalWidget();
            sources = dialog->findChild<QPlainTextEdit*>("card-sources")->toPlainText();
            desk_->type("card-price", price);
            emit dialog->findChild<QDialogButtonBox*>()->accepted();
        });
        emit table().clicked(table().model()->index(row, 8));
        return sources;
    }

private slots:
    void init() { desk_ = std::make_unique<Desk>(); }
    void cleanup() { desk_.reset(); }

    void cards_are_found_ranked_and_priced_without_a_run() {
        open();
        QVERIFY(desk_->text("rank-verdict").contains("Choose cards"));
        desk_->type("card-search", "rtx4090");
        const auto& list = desk_->widget<QTreeWidget>("card-list");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                          list.visualItemRect(list.currentItem()).center());
        QCOMPARE(cell(0, 1), "GeForce RTX 4090");
        enter("card-search", "H100");
        QVERIFY(desk_->text("card-hint").contains("H100 PCIe or H100 SXM"));
        enter("card-search", "V100");
        QVERIFY(desk_->text("rank-verdict").startsWith("Tesla V100 (predicted) is the fastest"));
        QVERIFY2(cell(0, 4).startsWith("≈") && cell(0, 4).contains("–"), qPrintable(cell(0, 4)));

        QVERIFY(enter_price(0, "9000").contains("gmasse/gpu-specs"));
        enter_price(1, "100");
        pick("rank-by", "value");
        QVERIFY(desk_->text("rank-verdict")
                    .startsWith("GeForce RTX 4090 (predicted) gives the most for its price"));

        desk_->close();
        QVERIFY(std::filesystem::remove(desk_->database()));
        open();
        QCOMPARE(cell(0, 1) + " " + cell(0, 8) + " " + cell(1, 8), "Tesla V100 9000 100");
        desk_->press("cards-none");
        desk_->type("card-search", "instinct");
        desk_->press("cards-all");
        QCOMPARE(cell(0, 1), "Instinct MI300X");
        QVERIFY(desk_->text("rank-notes").contains("makers' libraries"));
    }

    void native_and_emulated_f64_stand_side_by_side() {
        open();
        enter("card-search", "rtx4090");
        enter("card-search", "V100");
        QCOMPARE(cell(0, 5), "no int8 matrix units");
        QVERIFY(desk_->text("rank-emulated").contains("RTX 4090 (emulated, predicted) is the fastest"));
        const QString as_native = cell(1, 5);
        desk_->type("rank-accuracy", "1e-4");
        QTRY_VERIFY(cell(1, 5).startsWith("≈") && cell(1, 5) != as_native);
        pick("rank-precision", "f32");
        QVERIFY(table().isColumnHidden(5) && table().model()->rowCount() == 2);
    }

    void typed_sizes_outlast_a_change_of_workload() {
        open();
        pick("rank-workload", "gemv");
        QCOMPARE(desk_->widget<QLineEdit>("rank-sizes").text(), "1024,2048");
        desk_->type("rank-sizes", "3000");
        pick("rank-workload", "lu");
        QCOMPARE(desk_->widget<QLineEdit>("rank-sizes").text(), "3000");
    }

    void what_if_predicts_a_card_without_a_run() {
        open();
        page().show_tab(hardware::Tab::what_if);
        enter("whatif-search", "a30");
        const QString in_f64 = desk_->text("whatif-answer");
        QVERIFY2(in_f64.startsWith("Use the GPU alone: ") && in_f64.contains("–"), qPrintable(in_f64));
        QVERIFY(desk_->text("whatif-emulated").startsWith("With emulation, use the GPU alone: "));
        // Each method has a curve and the two ends of its range.
        QCOMPARE(desk_->widget<plots::ChartWidget>("whatif-chart").chart().series.size(), 6U);
        pick("whatif-precision", "f16");
        QVERIFY(desk_->text("whatif-answer").startsWith("Use the GPU alone: ") &&
                desk_->text("whatif-answer") != in_f64);
    }

    void every_tab_fits_a_small_screen() {
        db::Store(desk_->database()).insert(made_sweep());
        db::Store(desk_->database()).insert(made_probes());
        open();
        desk_->press("cards-all");
        for (int tab = 0; tab <= static_cast<int>(hardware::Tab::ranking); ++tab) {
            page().show_tab(static_cast<hardware::Tab>(tab));
            QApplication::processEvents();
            // What 960x540 leaves below the menu and the pages' tabs, and above the status bar.
            const QSize least = page().minimumSizeHint();
            QVERIFY2(
                least.width() <= 960 && least.height() <= 430,
                qPrintable(QString("tab %1 needs %2x%3").arg(tab).arg(least.width()).arg(least.height())));
        }
    }
};

SPLITPOINT_SUITE(ChooseCardTest)
#include "choose_card_test.moc"
