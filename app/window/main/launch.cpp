#include "app/window/main/launch.hpp"

#include "app/services/bundle/fonts.hpp"
#include "app/services/selection/load_runs.hpp"
#include "app/services/session/run_named.hpp"
#include "app/window/main/arguments.hpp"
#include "app/window/main/figure_arguments.hpp"
#include "app/window/main/main_window.hpp"
#include "app/window/overview/flags.hpp"
#include "app/window/report/report.hpp"
#include "db/location.hpp"
#include "db/store.hpp"
#include "engine/core/files/atomic_file.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/overview/labels.hpp"

#include <QApplication>
#include <QBuffer>
#include <QLoggingCategory>

#include <clocale>
#include <cstdio>

namespace splitpoint::window {
namespace {

void write_chart(const db::Store& store, const Arguments& arguments) {
    const bool traced = arguments.chart.view == plots::View::timeline;
    const std::vector<Run> runs = load_runs(store, runs_named(store, arguments.runs),
                                            traced ? db::Timelines::load : db::Timelines::skip);
    const bool of_hardware = !arguments.hardware_chart.view.empty() ||
                             (!arguments.overview && std::ranges::any_of(runs, [](const Run& run) {
                                 return run.plan.goal == Goal::probe;
                             }));
    if (of_hardware && arguments.chart != plots::ChartOptions{.only_size = arguments.chart.only_size}) {
        throw InputError(
            "probes and predictions take no --metric, --log, --linear, --no-predictions or view of points");
    }
    if (!of_hardware && !arguments.hardware_chart.options.empty()) {
        throw InputError("--" + arguments.hardware_chart.options.begin()->first +
                         " does not apply to this view");
    }
    const plots::Chart chart =
        of_hardware ? hardware::named_chart(store, overview::list_of(runs), arguments.hardware_chart)
                    : overview::chart_of_points(runs, arguments.overview, arguments.chart);
    if (!chart.empty.empty()) {
        throw InputError(chart.empty);
    }
    check_figure(arguments.figure, chart);
    plots::export_chart(chart, arguments.output, arguments.page, arguments.figure);
    if (const QString shortening = plots::shortening_of(chart, arguments.page, arguments.figure);
        !shortening.isEmpty()) {
        std::fprintf(stderr, "splitpoint: %s\n", qUtf8Printable(shortening));
    }
}

void write_screenshot(MainWindow& window, const QString& path) {
    formats::AtomicFile file(path.toStdString());
    QEventLoop until_ready;
    QObject::connect(&window, &MainWindow::ready, &until_ready, &QEventLoop::quit, Qt::QueuedConnection);
    until_ready.exec();
    // Layouts settle one level at a time.
    for (int level = 0; level < 5; ++level) {
        QApplication::processEvents();
    }
    QBuffer bytes;
    if (!window.grab().save(&bytes, "PNG")) {
        throw std::runtime_error("the window could not be encoded as PNG");
    }
    file.write(bytes.data().toStdString());
    file.commit();
}

int show_window(const Arguments& arguments, const std::filesystem::path& database) {
    std::optional<RunId> wanted;
    if (!arguments.runs.empty()) {
        const db::Store store(database);
        wanted = store.load(run_named(store, arguments.runs.front()), db::Timelines::skip).id;
    }
    MainWindow window({database});
    if (arguments.window_size) {
        window.resize(*arguments.window_size);
    }
    if (wanted) {
        window.open_run(*wanted);
    }
    window.show();
    if (arguments.output.isEmpty()) {
        return QApplication::exec();
    }
    write_screenshot(window, arguments.output);
    return 0;
}

void choose_platform(const Arguments& arguments) {
    const bool has_display = !qEnvironmentVariableIsEmpty("DISPLAY") ||
                             !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
                             !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
    if (!arguments.output.isEmpty()) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // Qt's remarks on the desktop that is not there would bury our own one line.
        QLoggingCategory::setFilterRules("default.warning=false\nqt.*.warning=false");
    } else if (!has_display) {
        throw InputError("there is no display; splitpoint-cli, --chart and --report work without one");
    }
}

Arguments read_arguments(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return parse_arguments(QCoreApplication::arguments());
}

int perform(int argc, char** argv) {
    const Arguments arguments = read_arguments(argc, argv);
    if (arguments.mode == Mode::print) {
        return std::fputs(arguments.text.c_str(), stdout) < 0 ? 1 : 0;
    }
    choose_platform(arguments);
    use_bundled_fonts();
    int only_name = 1;
    const QApplication application(only_name, argv);
    // Qt has taken over the user's locale, and C libraries would now write decimal commas.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("splitpoint");
    QApplication::setApplicationName("splitpoint");

    const std::filesystem::path database = db::database_path(arguments.database);
    if (arguments.mode == Mode::window) {
        return show_window(arguments, database);
    }
    const db::Store store(database);
    if (arguments.mode == Mode::chart) {
        write_chart(store, arguments);
    } else {
        write_joint_report(load_runs(store, runs_named(store, arguments.runs), db::Timelines::load),
                           arguments.output);
    }
    return 0;
}

} // namespace

int launch(int argc, char** argv) {
    try {
        return perform(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "splitpoint: %s\n", printable(error.what()).c_str());
        return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
    }
}

} // namespace splitpoint::window
