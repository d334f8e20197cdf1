#pragma once

#include "engine/ops/factor/records.hpp"

#include <span>

namespace splitpoint::ops::factor {

using Columns = std::span<const int>;

/// Two let one panel arrive while another is used, and a few more let a device run ahead.
inline constexpr int fewest_guests = 2;
inline constexpr int most_guests = 4;

/// An accelerator's store of a matrix, in slots of one column: first homes for its own columns, then room for
/// guests, which are panels that it only borrows.
struct Slots {
    int homes = 0;
    int guests = 0;

    /// For each of `count` devices.
    std::vector<Slots> only_on(int device, std::size_t count) const {
        std::vector<Slots> all(count);
        all[device] = *this;
        return all;
    }
};

/// Knows which memories hold the current value of each tile and record, and adds the copies that bring one
/// where it is needed. Data passes from one accelerator to another through the host.
class Residence {
public:
    /// Stands for the CPU where there may be none.
    static constexpr int host = -1;

    Residence(schedule::Graph& graph, const Layout& layout, const std::vector<DeviceBudget>& devices,
              const std::vector<Slots>& slots, const Records& records = {});

    const Blocking& blocking() const { return layout_.blocking; }
    bool by_rows() const { return layout_.by_rows; }
    Columns all_columns() const { return all_columns_; }
    bool has_room_for_all(int device) const {
        return is_host(device) || std::ssize(stores_[device].occupants) >= blocking().count();
    }

    /// The columns of the matrix in them.
    std::int64_t width_of(Columns columns) const {
        return (std::ssize(columns) - 1) * blocking().column_block + blocking().width(columns.back());
    }

    /// Gives a column its home, after saving whatever is there.
    void settle(int device, int column, int slot);

    /// Where a device has a column: the host has them all. Negative if it has no place there.
    int slot_of(int device, int column) const;

    /// Makes these tiles current on the device. A column without a home becomes a guest.
    void fetch(int device, Columns columns, Range tiles, bool urgent);
    void fetch_record(int device, int column, bool urgent);

    /// For columns in adjacent slots. Writing leaves every other copy out of date.
    schedule::Access read(int device, Columns columns, Range tiles) const;
    schedule::Access write(int device, Columns columns, Range tiles);
    schedule::Access read_record(int column) const;
    schedule::Access write_record(int device, int column);

private:
    using Holders = std::uint32_t;

    struct Store {
        std::vector<int> slots;     ///< By column.
        std::vector<int> occupants; ///< By slot.
        std::vector<int> guests;    ///< Their slots, the least recently used first.
    };

    bool is_host(int device) const { return device == host || is_processor_[device]; }
    Holders bit_of(int device) const { return is_host(device) ? 1 : 2U << device; }
    void lodge(int device, int column);
    void download(Columns columns, Range tiles, bool urgent, Holders only_from);
    void copy(int device, bool uploads, bool urgent, const schedule::Access& on_host,
              const schedule::Access& on_device, const schedule::Lines& lines);
    void copy_tiles(int device, bool uploads, bool urgent, Columns columns, Range tiles);

    schedule::Graph& graph_;
    Layout layout_;
    Records record_layout_;
    std::vector<int> all_columns_;
    std::vector<bool> is_processor_;
    std::vector<Store> stores_;
    std::vector<std::vector<Holders>> tiles_; ///< By column, then by row.
    std::vector<Holders> records_;
};

} // namespace splitpoint::ops::factor
