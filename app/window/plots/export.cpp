#include "app/window/plots/export.hpp"

#include "app/window/plots/canvas.hpp"
#include "app/window/plots/page.hpp"
#include "engine/core/files/atomic_file.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/charts/script.hpp"

#include <QBuffer>
#include <QFileInfo>
#include <QFontInfo>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>
#include <QPicture>
#include <QSvgGenerator>

namespace splitpoint::plots {
namespace {

constexpr int layout_dpi = 96;

Draft draft_of(const Layout& layout, const Page& page) {
    Draft draft{.width = page.size.width(),
                .height = page.size.height(),
                .dpi = page.dpi,
                .font = QFontInfo(paper_look(page.font).font).family().toStdString(),
                .font_size = page.font_size,
                .title = layout.title.toStdString(),
                .subtitle = layout.subtitle.toStdString(),
                .legend = layout.legend.place,
                .columns = layout.columns,
                .colour_ticks = layout.colour_ticks};
    for (const Frame& frame : layout.frames) {
        Draft::Plot plot{frame.panel,   frame.view,       frame.x_ticks,
                         frame.y_ticks, frame.x_labelled, frame.y_labelled};
        for (const Callout& callout : frame.callouts) {
            const QPointF point = frame.value_of(callout.point);
            const QPointF place = callout.box.center() - frame.area.bottomLeft();
            plot.captions.push_back({{callout.key, point.x(), point.y(), callout.text.toStdString()},
                                     place.x() / frame.area.width(),
                                     -place.y() / frame.area.height()});
        }
        draft.plots.push_back(std::move(plot));
    }
    return draft;
}

/// A figure, laid out for its page.
class Print {
public:
    Print(const Chart& chart, const Page& page, const Figure& figure)
        : page_(page), chart_(presented(chart, figure)), canvas_(chart_),
          scale_(page.font_size * layout_dpi / 72 / paper_font_pixels) {
        check_page(page);
        canvas_.build(paper_look(page.font), layout_size().toSize(), std::nullopt);
    }

    [[nodiscard]] const Layout& layout() const { return canvas_.layout(); }

    void check_room() const {
        if (const QRectF area = layout().frames.front().area; area.width() < 40 || area.height() < 30) {
            throw InputError(
                "the text leaves no room for the plot; choose a larger figure, a smaller font size, "
                "or less text");
        }
    }

    void paint(QPaintDevice& device, double scale) {
        if (!canvas_.paint(device, scale)) {
            throw std::runtime_error("the chart could not be drawn");
        }
    }

    QImage image() {
        const double magnification = static_cast<double>(page_.dpi) / layout_dpi;
        const QSize pixels = (page_.size * magnification).toSize();
        if (std::int64_t{pixels.width()} * pixels.height() > 100'000'000 ||
            std::max(pixels.width(), pixels.height()) > 32000) {
            throw InputError(
                "an image may have at most 100 million pixels, and 32000 a side; lower its size or dpi");
        }
        QImage result(pixels, QImage::Format_RGB32);
        result.fill(Qt::white);
        paint(result, scale_ * magnification);
        const int dots_per_metre = qRound(page_.dpi / 0.0254);
        result.setDotsPerMeterX(dots_per_metre);
        result.setDotsPerMeterY(dots_per_metre);
        return result;
    }

    void write_pdf(QIODevice& out) {
        QPdfWriter writer(&out);
        writer.setTitle(QString::fromStdString(chart_.title));
        writer.setCreator("Splitpoint");
        writer.setResolution(layout_dpi);
        writer.setPageSize(QPageSize(page_.size / layout_dpi, QPageSize::Inch, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        paint(writer, scale_);
    }

    void write_svg(QIODevice& out) {
        QSvgGenerator generator;
        generator.setOutputDevice(&out);
        // The generator does not escape these two, so they hold no text of the user's.
        generator.setTitle("Splitpoint chart");
        generator.setDescription("");
        // The size is in whole dots, here hundredths of a millimetre.
        constexpr int dpi = 2540;
        generator.setResolution(dpi);
        generator.setSize((page_.size * dpi / layout_dpi).toSize());
        generator.setViewBox(QRectF({}, page_.size));
        paint(generator, scale_);
    }

    [[nodiscard]] std::string script() const { return matplotlib_script(chart_, draft_of(layout(), page_)); }

private:
    [[nodiscard]] QSizeF layout_size() const { return page_.size / scale_; }

    Page page_;
    Chart chart_;
    Canvas canvas_;
    double scale_;
};

} // namespace

void export_chart(const Chart& chart, const QString& path, const Page& page, const Figure& figure) {
    Print print(chart, page, figure);
    print.check_room();
    const QString ending = QFileInfo(path).suffix().toLower();
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (ending == "png") {
        if (!print.image().save(&bytes, "PNG")) {
            throw std::runtime_error("the chart could not be encoded as PNG");
        }
    } else if (ending == "pdf") {
        print.write_pdf(bytes);
    } else if (ending == "svg") {
        print.write_svg(bytes);
    } else if (ending == "py") {
        bytes.write(QByteArray::fromStdString(print.script()));
    } else {
        throw InputError(
            "a chart's file name must end in .png, .pdf or .svg, or in .py for a matplotlib script");
    }
    formats::write_file(path.toStdString(), bytes.data().toStdString());
}

QImage chart_image(const Chart& chart, const Page& page, const Figure& figure) {
    return Print(chart, page, figure).image();
}

QString shortening_of(const Chart& chart, const Page& page, const Figure& figure) {
    const Print print(chart, page, figure);
    print.check_room();
    const QStringList& parts = print.layout().shortened;
    return parts.empty() ? QString() : "Shortened for lack of room: " + parts.join(", ") + ".";
}

void paint_chart(const Chart& chart, QPainter& painter, const QRectF& target, int layout_width) {
    // QCustomPlot draws only through a painter of its own, so its drawing is recorded and played back.
    const double scale = target.width() / layout_width;
    QPicture picture;
    Print(chart, {.size = QSize(layout_width, qRound(target.height() / scale))}, {}).paint(picture, 1);
    painter.save();
    painter.translate(target.topLeft());
    // Playing back magnifies by the ratio of the two resolutions.
    painter.scale(scale * picture.logicalDpiX() / painter.device()->logicalDpiX(),
                  scale * picture.logicalDpiY() / painter.device()->logicalDpiY());
    painter.drawPicture(0, 0, picture);
    painter.restore();
}

} // namespace splitpoint::plots
