#pragma once

#include "engine/results/charts/figure.hpp"

#include <QSizeF>
#include <QStringList>

class QImage;
class QPainter;
class QRectF;

/// Charts on paper: dark on white, with title, legend and units. These need a QApplication, but no display.
namespace splitpoint::plots {

struct Page {
    QSizeF size{960, 540}; ///< In 96ths of an inch, so a PNG has size * dpi / 96 pixels.
    int dpi = 192;
    double font_size = 9.75; ///< In points. Lines and markers grow with it.
    QString font;            ///< A family. Empty: the desktop's.
};

/// Writes PNG, PDF, SVG or a matplotlib script, by the file's ending. Throws InputError and leaves an
/// existing file intact.
void export_chart(const Chart& chart, const QString& path, const Page& page = {}, const Figure& figure = {});

QImage chart_image(const Chart& chart, const Page& page = {}, const Figure& figure = {});

/// A sentence that names the texts which the page has no room for, or nothing if all fit. Throws InputError
/// for all that export_chart would refuse to draw.
QString shortening_of(const Chart& chart, const Page& page, const Figure& figure);

/// Draws vectors into `target`, laid out as if that were `layout_width` 96ths of an inch wide.
void paint_chart(const Chart& chart, QPainter& painter, const QRectF& target, int layout_width = 760);

} // namespace splitpoint::plots
