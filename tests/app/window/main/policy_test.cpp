#include "app/window/experiment/policy_dialog.hpp"
#include "db/store.hpp"
#include "tests/engine/results/analysis/made_emulation.hpp"
#include "tests/support/suite.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QTableView>
#include <QTemporaryDir>

using namespace splitpoint;
using namespace splitpoint::testing;

class PolicyDialogTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    models::Workplace workplace_{folder_.filePath("my runs.db").toStdString()};

    static QString copied(const QDialog& dialog) {
        QApplication::clipboard()->clear();
        dialog.findChild<QPushButton*>("copy")->click();
        return QApplication::clipboard()->text().section("splitpoint-cli", 1).section(' ', 1);
    }

private slots:
    void initTestCase() {
        Run run = sweep_run({0.1, 0.05, 0.1});
        run.plan.memory = MemoryMode::pageable;
        run.hardware = some_hardware();
        db::Store(workplace_.database).insert(run);
    }

    void the_command_follows_the_exported_policy() {
        views::PolicyDialog dialog(workplace_, some_hardware(), nullptr);
        QCOMPARE(dialog.findChild<QTableView*>("rules")->model()->index(0, 3).data().toString(),
                 "cpu 50%, cuda:0 50%");
        QCOMPARE(copied(dialog), "exec --db '" + folder_.filePath("my runs.db") + "' -- python script.py");
        const QString file = folder_.filePath("a $policy.json");
        dialog.export_to(file);
        QCOMPARE(exec::read_policy(file.toStdString()).rules.at(0).shares, Shares({0.5, 0.5}));
        QCOMPARE(copied(dialog), "exec --policy '" + file + "' -- python script.py");
    }

    void emulation_is_offered_once_it_has_been_measured() {
        QVERIFY(views::PolicyDialog(workplace_, some_hardware(), nullptr).findChild<QComboBox*>() == nullptr);
        const models::Workplace workplace{folder_.filePath("emulated.db").toStdString()};
        Run run = run_with_both_methods(1e-8);
        add_method(run, 1024, Method::native, {9.0, 1.0});
        add_method(run, 1024, Method::emulated, {9.0, 0.5});
        db::Store(workplace.database).insert(run);
        const views::PolicyDialog dialog(workplace, some_hardware(), nullptr);
        const auto rule = [&] { return dialog.findChild<QTableView*>("rules")->model()->index(0, 3).data(); };
        QCOMPARE(rule().toString(), "cuda:0");
        dialog.findChild<QComboBox*>("emulation")->setCurrentIndex(1);
        QCOMPARE(rule().toString(), "cuda:0, emulated at accuracy 1e-08");
        QVERIFY(copied(dialog).contains("--methods native,emulated --accuracy 1e-08 --"));
    }

    void another_machine_needs_the_file() {
        models::Workplace workplace = workplace_;
        workplace.remote.via = "ssh gpubox";
        views::PolicyDialog dialog(workplace, some_hardware(), nullptr);
        QCOMPARE(copied(dialog), "");
        dialog.export_to(folder_.filePath("gpubox.json"));
        QCOMPARE(copied(dialog), "exec --policy gpubox.json -- python script.py");
    }

    void another_machine_without_a_policy_is_not_told_to_export_one() {
        models::Workplace workplace = workplace_;
        workplace.remote.via = "ssh gpubox";
        const views::PolicyDialog dialog(workplace, Hardware{}, nullptr);
        QCOMPARE(copied(dialog), "exec --write-sizes sizes.txt -- python script.py");
    }

    void the_database_is_not_overwritten() {
        views::PolicyDialog dialog(workplace_, some_hardware(), nullptr);
        dialog.export_to(folder_.filePath("my runs.db"));
        QVERIFY(dialog.findChild<QLabel*>("outcome")->text().startsWith("Nothing was written"));
        QCOMPARE(db::Store(workplace_.database).list().size(), 1U);
    }

    void without_runs_it_says_what_to_measure() {
        Hardware other = some_hardware();
        other.devices[1].name = "T4";
        other.default_devices = {"cpu", "cuda:0"};
        const views::PolicyDialog dialog({workplace_.database, {"/bin/false"}}, other, nullptr);
        QVERIFY(dialog.findChild<QLabel*>("policy")->text().contains("Press Tune"));
        QVERIFY(dialog.findChild<QLabel*>("policy")->text().contains("Run 1 is left out"));
        QVERIFY(!dialog.findChild<QPushButton*>("export")->isEnabled());
        auto* tune = dialog.findChild<QPushButton*>("tune");
        tune->click();
        QCOMPARE(tune->text(), "S&top");
        QTRY_COMPARE(tune->text(), "&Tune");
        QVERIFY(dialog.findChild<QLabel*>("outcome")->text().startsWith("Tuning failed: the worker"));
    }
};

SPLITPOINT_SUITE(PolicyDialogTest)
#include "policy_test.moc"
