#pragma once

#include "engine/core/types/run.hpp"

class QString;
class QWidget;

namespace splitpoint::programs {

/// Shows the whole command of an imported profile, and asks whether to run it in that folder.
bool agrees_to_run(QWidget* parent, const Run& run, const QString& folder);

} // namespace splitpoint::programs
