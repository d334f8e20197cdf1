#pragma once

#include "engine/results/charts/chart.hpp"

#include <QByteArray>
#include <QString>

namespace splitpoint::report {

/// Stands in the HTML where the next chart goes.
inline const QString chart_place = QStringLiteral("<p><img src='chart'></p>");

struct Content {
    QString title; ///< Plain text, for the file's properties and each page's foot.
    QString html;
    std::vector<plots::Chart> charts;
};

/// A4 pages, with text as text and charts as vectors.
QByteArray to_pdf(const Content& content);

} // namespace splitpoint::report
