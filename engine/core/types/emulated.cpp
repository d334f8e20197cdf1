#include "engine/core/types/emulated.hpp"

#include <algorithm>

namespace splitpoint {

std::optional<Emulated> emulated_in(const Point& point) {
    std::optional<Emulated> whole;
    for (const DeviceWork& work : point.work) {
        if (const std::optional<Emulated>& own = work.emulated) {
            const Emulated before = whole.value_or(Emulated{});
            whole = {std::min(1.0, before.fraction + work.share * own->fraction),
                     std::min(1.0, before.declined + work.share * own->declined),
                     std::max(before.moduli, own->moduli)};
        }
    }
    return whole;
}

Method method_that_ran(const Point& point) {
    if (!asks_for_emulation(point.setting)) {
        return point.setting.method;
    }
    const bool is_told = point.setting.method == Method::emulated && !point.work.empty();
    return is_told && emulated_in(point).value_or(Emulated{}).fraction == 0 ? Method::native
                                                                            : Method::emulated;
}

bool asks_for_emulation(const Setting& setting) {
    return setting.method == Method::emulated || setting.strategy == Strategy::cublas_emulated;
}

bool is_emulated(const Point& point, const Span& span) {
    return span.moduli ||
           (point.setting.strategy == Strategy::cublas_emulated && span.activity == Activity::compute);
}

} // namespace splitpoint
