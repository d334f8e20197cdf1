#include "app/window/main/figure_arguments.hpp"

#include "app/window/main/flags.hpp"
#include "app/window/plots/page.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/charts/hiding.hpp"
#include "engine/results/charts/share_axis.hpp"

namespace splitpoint::window {
namespace {

constexpr const char* legend_names = "auto, right, top, inside, none";
constexpr const char* share_axis_names = "auto, even, stretched";
constexpr const char* share_label_names = "percent, sixteenths";

/// The least width of --size. A narrower figure is for a column of a paper.
constexpr int column_below = 400;

QString preset_names() {
    QStringList names;
    for (const plots::PagePreset& preset : plots::page_presets()) {
        names << preset.name;
    }
    return names.join(", ");
}

std::optional<double> length_of(const QCommandLineParser& parser, const QString& flag) {
    if (!parser.isSet(flag)) {
        return std::nullopt;
    }
    return plots::parse_length(parser.value(flag), {}, "--" + flag.toStdString());
}

/// What the other flags start from.
plots::PagePreset preset_of(const QCommandLineParser& parser) {
    const std::vector<plots::PagePreset>& presets = plots::page_presets();
    if (const auto index = choice<std::size_t>(parser, "preset", preset_names())) {
        return presets[*index];
    }
    if (length_of(parser, "width").value_or(column_below) >= column_below) {
        return presets.front();
    }
    plots::PagePreset column =
        *std::ranges::find(presets, std::string_view("column"), &plots::PagePreset::name);
    column.titled = true;
    return column;
}

plots::Limits limits_of(const QCommandLineParser& parser, const QString& flag) {
    if (!parser.isSet(flag)) {
        return {};
    }
    const QStringList ends = parser.value(flag).remove('%').split(':');
    refuse_if(ends.size() != 2, "--" + flag + " takes FROM:TO, such as 90:100; either may be left out");
    const auto end = [&](const QString& text) {
        return text.trimmed().isEmpty()
                   ? std::nullopt
                   : std::optional(plots::parse_decimal(text, "an end of --" + flag.toStdString()));
    };
    return {end(ends[0]), end(ends[1])};
}

std::optional<std::string> text_of_flag(const QCommandLineParser& parser, const QString& flag,
                                        bool by_default) {
    if (parser.isSet(flag) || !by_default) {
        return parser.value(flag).toStdString();
    }
    return std::nullopt;
}

void check_label(const std::string& label, const std::vector<std::string>& labels) {
    if (std::ranges::count(labels, label) == 0) {
        std::vector<std::string> quoted(labels.size());
        std::ranges::transform(labels, quoted.begin(), in_quotes);
        throw InputError("the legend has no curve " + in_quotes(label) +
                         (labels.empty() ? "" : "; choose from " + joined(quoted)));
    }
}

} // namespace

QList<QCommandLineOption> figure_options() {
    return {{"preset", "The size and font size for a use: " + preset_names() + ".", "NAME"},
            {"width", "Such as 8.5cm or 3.5in; also mm, pt and px.", "LENGTH"},
            {"height", "Likewise. With only one of the two, the figure keeps its proportions.", "LENGTH"},
            {"font-size", "Of the text, from 4 to 72. Lines and markers grow with it.", "POINTS"},
            {"font", "An installed family, such as 'DejaVu Serif'.", "NAME"},
            {"dpi", "Of a PNG, which has size * dpi / 96 pixels. Default: 192, or 600 for a paper.", "N"},
            {"title", "In place of the chart's own; '' for none.", "TEXT"},
            {"subtitle", "Likewise.", "TEXT"},
            {"x-label", "Likewise, for the x axis.", "TEXT"},
            {"y-label", "Likewise, for the y axis.", "TEXT"},
            {"x-range", "In the unit of the axis, with shares in percent: 90:100, or 90: for one end.",
             "FROM:TO"},
            {"y-range", "Likewise.", "FROM:TO"},
            {"hide", "Leave out the curve with this name in the legend. Repeat it for more.", "NAME"},
            {"rename", "Give a curve another name in the legend. Repeat it for more.", "OLD=NEW"},
            {"legend", QString("Its place: %1.").arg(legend_names), "PLACE"},
            {"share-labels", "percent (75%) or sixteenths (12/16).", "KIND"},
            {"share-axis", "auto, even, or stretched, which spreads out the last percent.", "KIND"},
            {"no-notes", "Leave out the notes on points."}};
}

QSize parse_page_size(const QString& text) {
    const QStringList sides = text.toLower().split('x');
    refuse_if(sides.size() != 2,
              "--size takes a width and a height, such as 960x540; --only chooses a matrix size");
    return {bounded(sides[0], "the width", column_below, 10000), bounded(sides[1], "the height", 240, 10000)};
}

plots::Page read_page(const QCommandLineParser& parser) {
    plots::Page page = preset_of(parser).page;
    const std::optional<double> width = length_of(parser, "width");
    const std::optional<double> height = length_of(parser, "height");
    refuse_if(parser.isSet("size") && (width || height), "give --size, or --width and --height, not both");
    if (parser.isSet("size")) {
        page.size = parse_page_size(parser.value("size"));
    } else if (width) {
        page.size = {*width, height.value_or(*width * page.size.height() / page.size.width())};
    } else if (height) {
        page.size = {*height * page.size.width() / page.size.height(), *height};
    }
    if (parser.isSet("dpi")) {
        page.dpi = bounded(parser.value("dpi"), "--dpi", 48, 1200);
    }
    if (parser.isSet("font-size")) {
        const QString size = parser.value("font-size");
        page.font_size = plots::parse_decimal(size.endsWith("pt") ? size.chopped(2) : size, "--font-size");
    }
    page.font = parser.value("font");
    return page;
}

plots::Figure read_figure(const QCommandLineParser& parser) {
    const plots::PagePreset preset = preset_of(parser);
    plots::Figure figure{.title = text_of_flag(parser, "title", preset.titled),
                         .subtitle = text_of_flag(parser, "subtitle", preset.subtitled),
                         .x_label = text_of_flag(parser, "x-label", true),
                         .y_label = text_of_flag(parser, "y-label", true),
                         .x = limits_of(parser, "x-range"),
                         .y = limits_of(parser, "y-range"),
                         .legend = choice<plots::LegendPlace>(parser, "legend", legend_names)
                                       .value_or(plots::LegendPlace::automatic),
                         .share_axis = choice<plots::ShareAxis>(parser, "share-axis", share_axis_names)
                                           .value_or(plots::ShareAxis::automatic),
                         .sixteenths = choice<int>(parser, "share-labels", share_label_names) == 1,
                         .notes = !parser.isSet("no-notes")};
    for (const QString& label : parser.values("hide")) {
        figure.hidden.insert(label.toStdString());
    }
    for (const QString& pair : parser.values("rename")) {
        const qsizetype sign = pair.indexOf('=');
        refuse_if(sign < 1 || sign + 1 == pair.size(),
                  "--rename takes OLD=NEW, such as 'size 1024=N = 1024'");
        figure.renamed[pair.left(sign).toStdString()] = pair.mid(sign + 1).toStdString();
    }
    return figure;
}

void check_figure(const plots::Figure& figure, const plots::Chart& chart) {
    for (const std::string& label : figure.hidden) {
        check_label(label, plots::curve_labels(chart));
    }
    std::vector<std::string> labels(chart.legend.size());
    std::ranges::transform(chart.legend, labels.begin(), &plots::LegendEntry::label);
    for (const auto& [label, name] : figure.renamed) {
        check_label(label, labels);
    }
    refuse_if((figure.sixteenths || figure.share_axis != plots::ShareAxis::automatic) &&
                  !plots::shows_shares(chart.x) && !plots::shows_shares(chart.y),
              "--share-labels and --share-axis belong to a view that has an axis of shares");
}

} // namespace splitpoint::window
