#include "app/window/main/arguments.hpp"

#include "app/window/main/figure_arguments.hpp"
#include "app/window/main/flags.hpp"
#include "app/window/overview/flags.hpp"
#include "engine/core/types/version.hpp"

#include <algorithm>
#include <limits>

namespace splitpoint::window {
namespace {

constexpr const char* description = R"(
Finds how to divide matrix work between CPU and GPU. Without --chart or --report it opens the
window. RUN is an id that `splitpoint-cli list` shows, last, baseline, or tag:NAME for all runs
with that tag.

  $ splitpoint --chart 3 -o curves.pdf
  $ splitpoint --chart 3 5 --metric gflops -o both.png
  $ splitpoint --chart 3 --title GEMM --width 8.5cm --height 6cm -o paper.pdf
  $ splitpoint --chart tag:grid-1 --x threads --colour precision -o threads.pdf
  $ splitpoint --chart 7 --view roofline --device cuda:0 -o roofline.svg
  $ splitpoint --chart 3 --view whatif --link 2x -o faster-link.png
  $ splitpoint --report last -o report.pdf)";

QString all_view_names() {
    QString names = QString(plots::view_names) + ", " + overview::view_name;
    for (const std::string& name : hardware::view_names()) {
        names += ", " + QString::fromStdString(name);
    }
    return names;
}

QList<QCommandLineOption> chart_options() {
    QList<QCommandLineOption> options{
        {"view", QString("What the chart shows: %1. By default, what suits the run.").arg(all_view_names()),
         "VIEW"},
        {"metric",
         QString("One of %1. An overview also has share, gain, cpu-time and gpu-time.")
             .arg(plots::metric_names),
         "METRIC"},
        {"log", "A logarithmic axis for the metric."},
        {"linear", "A linear one. By default, the values decide."},
        {"only", "Draw one matrix size, such as 1024 or 4096x1024x512.", "SIZE"},
        {"point", "The id of the timeline's point. By default, the best of the largest size.", "ID"},
        {"no-predictions", "Leave out what the cost model predicts."}};
    for (const hardware::ChartFlag& flag : hardware::chart_flags()) {
        options.emplace_back(QString::fromStdString(flag.name), QString::fromStdString(flag.help) + ".",
                             QString::fromStdString(flag.placeholder));
    }
    return options + overview::chart_flags() + figure_options();
}

void declare_options(QCommandLineParser& parser) {
    parser.setApplicationDescription(description);
    parser.addPositionalArgument("RUN", "More runs for --chart or --report.", "[RUN...]");
    parser.addOptions(
        {{{"h", "help"}, "Show this help."},
         {"version", "Show the version."},
         {"db", "The database. Default: SPLITPOINT_DB, or the XDG data folder.", "FILE"},
         {"open", "Open the window on this run.", "RUN"},
         {"screenshot", "Write an image of the window once it is ready, and exit.", "FILE"},
         {"report", "Write one PDF report of the runs. Needs no display.", "RUN"},
         {"chart", "Write the run's chart. Needs no display.", "RUN"},
         {{"o", "output"}, "The file to write: .png, .pdf, .svg, or .py for matplotlib.", "FILE"},
         {"size", "Of the chart (default 960x540) or the window, at 96 to the inch.", "WxH"}});
    parser.addOptions(chart_options());
}

void read_chart_options(const QCommandLineParser& parser, Arguments& arguments) {
    plots::ChartOptions& chart = arguments.chart;
    hardware::ChartRequest& request = arguments.hardware_chart;
    const std::string view = parser.value("view").toLower().toStdString();
    arguments.overview = overview::request_from(parser);
    if (std::ranges::count(hardware::view_names(), view) > 0) {
        request.view = view;
    } else if (!arguments.overview) {
        chart.view = choice<plots::View>(parser, "view", all_view_names());
    }
    for (const hardware::ChartFlag& flag : hardware::chart_flags()) {
        if (const QString name = QString::fromStdString(flag.name); parser.isSet(name)) {
            request.options[flag.name] = parser.value(name).toStdString();
        }
    }
    chart.metric =
        arguments.overview ? std::nullopt : choice<plots::Metric>(parser, "metric", plots::metric_names);
    chart.predictions = !parser.isSet("no-predictions");
    refuse_if(parser.isSet("log") && parser.isSet("linear"), "give --log or --linear, not both");
    if (parser.isSet("log") || parser.isSet("linear")) {
        chart.scale = parser.isSet("log") ? plots::Scale::log : plots::Scale::linear;
    }
    if (parser.isSet("only")) {
        chart.only_size = parse_shape(parser.value("only").toStdString());
        request.size = chart.only_size;
    }
    if (parser.isSet("point")) {
        chart.point = bounded(parser.value("point"), "--point", 0, std::numeric_limits<int>::max());
        chart.view = chart.view.value_or(plots::View::timeline);
        refuse_if(chart.view != plots::View::timeline, "--point belongs to the view timeline");
    }
    arguments.page = read_page(parser);
    arguments.figure = read_figure(parser);
}

void check_combination(const QCommandLineParser& parser, Mode mode) {
    const bool opens = parser.isSet("open") || parser.isSet("screenshot");
    refuse_if(int{parser.isSet("chart")} + int{parser.isSet("report")} + int{opens} > 1,
              "--chart and --report go with neither each other, --open nor --screenshot");
    refuse_if(mode != Mode::window && parser.value("output").isEmpty(),
              "name the file to write with -o FILE");
    refuse_if(mode == Mode::window && parser.isSet("output"), "-o belongs to --chart and --report");
    refuse_if(parser.isSet("screenshot") && !parser.value("screenshot").endsWith(".png", Qt::CaseInsensitive),
              "a screenshot's file name must end in .png");
    refuse_if(mode == Mode::report && !parser.value("output").endsWith(".pdf", Qt::CaseInsensitive),
              "a report's file name must end in .pdf");
    refuse_if(mode == Mode::report && parser.isSet("size"), "--size does not apply to a report");
    if (mode == Mode::chart) {
        return;
    }
    refuse_if(mode == Mode::window && !parser.positionalArguments().empty(),
              "unexpected argument '" + parser.positionalArguments().value(0) + "'; see splitpoint --help");
    for (const QCommandLineOption& option : chart_options()) {
        refuse_if(parser.isSet(option), "--" + option.names().front() + " belongs to --chart");
    }
}

} // namespace

Arguments parse_arguments(const QStringList& words) {
    QCommandLineParser parser;
    declare_options(parser);
    const bool parsed = parser.parse(words);
    refuse_if(!parsed, parser.errorText() + " See splitpoint --help.");
    if (parser.isSet("help") || parser.isSet("version")) {
        return {Mode::print, parser.isSet("help") ? parser.helpText().toStdString()
                                                  : "splitpoint " + std::string(product_version()) + "\n"};
    }
    Arguments arguments{.database = parser.value("db").toStdString()};
    if (parser.isSet("chart") || parser.isSet("report")) {
        arguments.mode = parser.isSet("chart") ? Mode::chart : Mode::report;
    }
    check_combination(parser, arguments.mode);
    for (const QString& run : parser.values("chart") + parser.values("report") + parser.values("open") +
                                  parser.positionalArguments()) {
        arguments.runs.push_back(run.toStdString());
    }
    refuse_if(arguments.mode == Mode::window && arguments.runs.size() > 1,
              "only --chart and --report take several runs");
    arguments.output = parser.value(arguments.mode == Mode::window ? "screenshot" : "output");
    if (parser.isSet("size")) {
        arguments.window_size = parse_page_size(parser.value("size"));
    }
    read_chart_options(parser, arguments);
    return arguments;
}

} // namespace splitpoint::window
