#pragma once

#include "engine/results/charts/overview/choose.hpp"

#include <QCommandLineParser>

/// The overview's part of `splitpoint --chart`.
namespace splitpoint::overview {

QList<QCommandLineOption> chart_flags();

/// Absent unless the flags ask for an overview: by its view, or by a flag or metric that only it has. Throws
/// InputError.
std::optional<ChartRequest> request_from(const QCommandLineParser& parser);

} // namespace splitpoint::overview
