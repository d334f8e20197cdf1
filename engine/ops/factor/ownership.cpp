#include "engine/ops/factor/ownership.hpp"

namespace splitpoint::ops::factor {
namespace {

/// Those of QR are twice LU's, which no share shows.
double update_flops(Factorization factorization, const Blocking& blocking, int column) {
    const auto order = static_cast<double>(blocking.order);
    const auto before = std::min(static_cast<double>(column * blocking.block), order);
    const auto width = static_cast<double>(blocking.width(column));
    return width * before *
           (factorization == Factorization::cholesky ? 2 * (order - before) - width : 2 * order - before);
}

} // namespace

Ownership deal_columns(Factorization factorization, const Blocking& blocking,
                       const std::vector<DeviceBudget>& devices) {
    const auto largest =
        static_cast<int>(std::ranges::max_element(devices, {}, &DeviceBudget::share) - devices.begin());
    Ownership ownership{std::vector<int>(blocking.count(), largest), std::vector<double>(devices.size())};
    std::vector<double>& given = ownership.shares;
    double all = 0;
    for (int column = 1; column < blocking.count(); ++column) {
        all += update_flops(factorization, blocking, column);
    }
    // From the right, since the leftmost columns have the least work and so even out what remains. They can
    // fill a share, but cannot take back a column that has overfilled it.
    const double slack = update_flops(factorization, blocking, 1) / 2;
    double total = 0;
    for (int column = blocking.count() - 1; column > 0; --column) {
        const double flops = update_flops(factorization, blocking, column);
        total += flops;
        const auto owed = [&](int device) { return devices[device].share * total - given[device]; };
        int& owner = ownership.owners[column];
        for (int device = 0; device < std::ssize(devices); ++device) {
            const double share = devices[device].share;
            const bool has_room = share > 0 && given[device] + flops <= share * all + slack;
            owner = has_room && owed(device) > owed(owner) ? device : owner;
        }
        given[owner] += flops;
    }
    if (total == 0) {
        given[largest] = total = 1;
    }
    for (double& share : given) {
        share /= total;
    }
    return ownership;
}

} // namespace splitpoint::ops::factor
