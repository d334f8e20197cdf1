#pragma once

namespace splitpoint {

/// In the portable archive, adds its fonts to the host's, which may have none. Elsewhere it does nothing.
/// Call it before making the QApplication.
void use_bundled_fonts();

} // namespace splitpoint
