// Takes the tutorial's steps in the real window, and saves a picture of each. packaging/pictures runs it.
#include "app/services/bundle/fonts.hpp"
#include "app/window/experiment/chart_panel.hpp"
#include "app/window/experiment/experiment_page.hpp"
#include "app/window/experiment/run_view.hpp"
#include "app/window/main/main_window.hpp"
#include "app/window/notebook/runs_page.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "db/store.hpp"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QTest>

namespace splitpoint::bench {
namespace {

/// Long enough for charts and layouts that are drawn in the background.
constexpr int settling_ms = 1500;

template <class Widget>
Widget& named(const QWidget& parent, const QString& name) {
    auto* found = parent.findChild<Widget*>(name);
    if (found == nullptr) {
        qFatal("There is no widget named %s", qPrintable(name));
    }
    return *found;
}

void take_steps(const std::filesystem::path& database, const QString& folder, QSize size) {
    const auto save = [&](QWidget& widget, const QString& name) {
        QTest::qWait(settling_ms);
        if (!widget.grab().save(folder + "/" + name + ".png")) {
            qFatal("Cannot write into %s", qPrintable(folder));
        }
    };
    std::vector<RunId> grid;
    for (const db::RunSummary& run : db::Store(database).list({.tag = "grid-1"})) {
        grid.push_back(run.id);
    }
    window::MainWindow window({database});
    window.resize(size);
    window.show();
    QEventLoop until_ready;
    QObject::connect(&window, &window::MainWindow::ready, &until_ready, &QEventLoop::quit);
    until_ready.exec();
    save(window, "first-screen");

    for (const QString example : {"two-slices", "h100", "valley"}) {
        named<QAbstractButton>(window, "example-" + example).click();
        save(window, example);
    }

    QTimer::singleShot(0, &window, [&] {
        auto& dialog = *qobject_cast<QDialog*>(QApplication::activeModalWidget());
        auto& presets = named<QComboBox>(dialog, "figure-preset");
        presets.setCurrentIndex(presets.findText("One column", Qt::MatchStartsWith));
        emit presets.activated(presets.currentIndex());
        save(dialog, "figure");
        dialog.reject();
    });
    window.experiment().run_view().charts().chart().export_with_dialog();

    window.show_page(window::Page::runs);
    window.runs()->select_runs(grid);
    save(window, "grid");

    named<QAbstractButton>(window, "job-card").click();
    auto& search = named<QLineEdit>(window, "card-search");
    for (const char* card : {"RTX 4090", "V100", "MI210", "RTX 3090"}) {
        search.setText(card);
        QTest::keyClick(&search, Qt::Key_Return);
    }
    save(window, "cards");
}

} // namespace
} // namespace splitpoint::bench

int main(int argc, char** argv) {
    splitpoint::use_bundled_fonts();
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("splitpoint");
    QApplication::setApplicationName("splitpoint");
    const QStringList words = QApplication::arguments();
    if (words.size() != 5) {
        std::fputs("Usage: make-pictures DATABASE FOLDER WIDTH HEIGHT\n", stderr);
        return 2;
    }
    try {
        splitpoint::bench::take_steps(words[1].toStdString(), words[2], {words[3].toInt(), words[4].toInt()});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "make-pictures: %s\n", error.what());
        return 1;
    }
    return 0;
}
