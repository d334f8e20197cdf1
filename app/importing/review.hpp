#pragma once

#include "engine/import/source.hpp"
#include "engine/types/run.hpp"

class QWidget;

namespace splitpoint {

/// The runs to store from a file or pasted text. Our own exports come back at once; anything else is shown
/// in a modal preview, where the user settles what is ambiguous or reads what is wrong. Empty if cancelled.
std::vector<Run> review_import(importing::Source source, QWidget* parent);

} // namespace splitpoint
