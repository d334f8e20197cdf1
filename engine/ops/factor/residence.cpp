#include "engine/ops/factor/residence.hpp"

#include <bit>
#include <numeric>

namespace splitpoint::ops::factor {
namespace {

constexpr std::uint32_t in_host = 1;

/// Of data that the host lacks, which only one device can have.
int sole_holder(std::uint32_t holders) {
    return std::countr_zero(holders) - 1;
}

/// Calls `use` with each longest range of tiles that have the same holders.
void for_each_run(const std::vector<std::uint32_t>& column, Range tiles, auto use) {
    while (!tiles.empty()) {
        const std::uint32_t holders = column[tiles.begin];
        Range run{tiles.begin, tiles.begin + 1};
        while (run.end < tiles.end && column[run.end] == holders) {
            ++run.end;
        }
        tiles.begin = run.end;
        use(run, holders);
    }
}

} // namespace

Residence::Residence(schedule::Graph& graph, const Layout& layout, const std::vector<DeviceBudget>& devices,
                     const std::vector<Slots>& slots, const Records& records)
    : graph_(graph), layout_(layout), record_layout_(records), all_columns_(blocking().count()),
      tiles_(blocking().count(), std::vector<Holders>(blocking().tiles(), in_host)),
      records_(blocking().count(), in_host) {
    std::iota(all_columns_.begin(), all_columns_.end(), 0);
    for (std::size_t device = 0; device < devices.size(); ++device) {
        is_processor_.push_back(devices[device].is_processor);
        const auto [homes, guests] = slots[device];
        Store& store =
            stores_.emplace_back(Store{std::vector<int>(blocking().count(), -1),
                                       std::vector<int>(homes + guests, -1), std::vector<int>(guests)});
        std::iota(store.guests.begin(), store.guests.end(), homes);
    }
}

void Residence::settle(int device, int column, int slot) {
    Store& store = stores_[device];
    if (const int former = store.occupants[slot]; former >= 0) {
        download({&former, 1}, blocking().from(0), false, bit_of(device));
        for (Holders& holders : tiles_[former]) {
            holders &= ~bit_of(device);
        }
        store.slots[former] = -1;
    }
    store.occupants[slot] = column;
    store.slots[column] = slot;
}

int Residence::slot_of(int device, int column) const {
    return is_host(device) ? column : stores_[device].slots[column];
}

void Residence::fetch(int device, Columns columns, Range tiles, bool urgent) {
    if (is_host(device)) {
        download(columns, tiles, urgent, ~in_host);
        return;
    }
    for (const int column : columns) {
        lodge(device, column);
        download({&column, 1}, tiles, urgent, ~bit_of(device));
        for (Range rest = tiles; !rest.empty();) {
            const auto is_held = [&](Holders holders) { return (holders & bit_of(device)) != 0; };
            const auto first = tiles_[column].begin();
            const auto missing = std::find_if_not(first + rest.begin, first + rest.end, is_held);
            rest.begin = std::find_if(missing, first + rest.end, is_held) - first;
            if (missing != first + rest.begin) {
                copy_tiles(device, true, urgent, {&column, 1}, {missing - first, rest.begin});
            }
        }
    }
}

void Residence::fetch_record(int device, int column, bool urgent) {
    Holders& holders = records_[column];
    const schedule::Lines lines{1, record_layout_.length(blocking(), column), record_layout_.element_bytes};
    if ((holders & (in_host | bit_of(device))) == 0) {
        copy(sole_holder(holders), false, urgent, read_record(column), read_record(column), lines);
        holders |= in_host;
    }
    if ((holders & bit_of(device)) == 0) {
        copy(device, true, urgent, read_record(column), read_record(column), lines);
        holders |= bit_of(device);
    }
}

schedule::Access Residence::read(int device, Columns columns, Range tiles) const {
    const bool on_host = is_host(device);
    const std::int64_t stride =
        on_host ? layout_.host_stride : layout_.device_stride(std::ssize(stores_[device].occupants));
    const std::int64_t slot = slot_of(device, columns.front());
    const std::int64_t column = slot * blocking().width(0);
    const std::int64_t row = tiles.begin * blocking().block;
    return {layout_.store,
            (on_host ? layout_.host_offset : 0) + (by_rows() ? row * stride + column : column * stride + row),
            stride,
            on_host && layout_.is_private ? Range{} : Range{slot, slot + std::ssize(columns)},
            {{0, 1}, tiles}};
}

schedule::Access Residence::write(int device, Columns columns, Range tiles) {
    for (const int column : columns) {
        std::fill_n(tiles_[column].begin() + tiles.begin, tiles.size(), bit_of(device));
    }
    return read(device, columns, tiles);
}

schedule::Access Residence::read_record(int column) const {
    const std::int64_t stride = record_layout_.stride;
    return {record_store, column * stride, stride, {column, column + 1}};
}

schedule::Access Residence::write_record(int device, int column) {
    records_[column] = bit_of(device);
    return read_record(column);
}

void Residence::lodge(int device, int column) {
    Store& store = stores_[device];
    if (store.slots[column] < 0) {
        settle(device, column, store.guests.at(0));
    }
    if (const auto used = std::ranges::find(store.guests, store.slots[column]); used != store.guests.end()) {
        std::rotate(used, used + 1, store.guests.end());
    }
}

/// Neighbours that are alike go down in one copy, as a row of tiles would otherwise take one for each.
void Residence::download(Columns columns, Range tiles, bool urgent, Holders only_from) {
    while (!columns.empty()) {
        const int first = columns.front();
        const auto joins = [&](int offset) {
            const int column = columns[offset];
            const auto is_alike = [&](Holders one, Holders other) {
                return one == other &&
                       ((one & in_host) != 0 ||
                        slot_of(sole_holder(one), column) == slot_of(sole_holder(one), first) + offset);
            };
            return column == first + offset &&
                   std::equal(tiles_[first].begin() + tiles.begin, tiles_[first].begin() + tiles.end,
                              tiles_[column].begin() + tiles.begin, is_alike);
        };
        int count = 1;
        while (count < std::ssize(columns) && joins(count)) {
            ++count;
        }
        for_each_run(tiles_[first], tiles, [&](Range run, Holders holders) {
            if ((holders & in_host) == 0 && (holders & only_from) != 0) {
                copy_tiles(sole_holder(holders), false, urgent, columns.first(count), run);
            }
        });
        columns = columns.subspan(count);
    }
}

void Residence::copy(int device, bool uploads, bool urgent, const schedule::Access& on_host,
                     const schedule::Access& on_device, const schedule::Lines& lines) {
    using schedule::Lane;
    const Lane urgent_lane = uploads ? Lane::urgent_upload : Lane::urgent_download;
    graph_.add(schedule::copy_task(device, uploads ? Activity::upload : Activity::download, lines, on_host,
                                   on_device, urgent ? std::optional(urgent_lane) : std::nullopt));
}

void Residence::copy_tiles(int device, bool uploads, bool urgent, Columns columns, Range tiles) {
    schedule::Lines lines{width_of(columns), blocking().length(tiles), layout_.element_bytes};
    if (by_rows()) {
        std::swap(lines.count, lines.length);
    }
    copy(device, uploads, urgent, read(host, columns, tiles), read(device, columns, tiles), lines);
    for (const int column : columns) {
        for (std::int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
            tiles_[column][tile] |= uploads ? bit_of(device) : in_host;
        }
    }
}

} // namespace splitpoint::ops::factor
