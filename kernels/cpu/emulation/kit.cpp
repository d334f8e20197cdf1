#include "kernels/cpu/emulation/kit.hpp"

#include "kernels/cpu/team.hpp"
#include "kernels/shared/emulation/emulator.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace splitpoint::kernels::cpu::emulation {
namespace {

using namespace kernels::emulation;

template <int parts>
void convert_line(const Panel& panel, const Basis& basis, std::int64_t line) {
    const double scale = power_of_two(panel.survey[line].shift_for(basis.radius));
    for (std::int64_t position = 0; position < panel.pitch; ++position) {
        std::array<std::uint64_t, parts> element{};
        for (int part = 0; part < parts; ++part) {
            element[part] =
                biased(position < panel.depth
                           ? panel.at(line, position)[part] * (part == 1 && panel.conjugated ? -scale : scale)
                           : 0);
        }
        for (int plane = 0; plane < basis.count * parts; ++plane) {
            panel.planes[plane * panel.plane_bytes + line * panel.pitch + position] =
                static_cast<std::int8_t>(
                    basis.moduli[plane / parts].residue<parts>(element.data(), plane % parts));
        }
    }
}

template <int parts>
void rebuild_row(const Tile& tile, const Basis& basis, std::int64_t row) {
    for (std::int64_t column = 0; column < tile.columns; ++column) {
        Rebuilt<parts> rebuilt;
        for (int index = 0; index < basis.count; ++index) {
            const std::array products{*tile.products.at(index * parts, row, column),
                                      *tile.products.at((index + 1) * parts - 1, row, column)};
            rebuilt.add(basis.moduli[index], products.data());
        }
        std::array<double, parts> sum{};
        for (int part = 0; part < parts; ++part) {
            sum[part] = rebuilt.value(part, basis, tile.of_rows[row].shift_for(basis.radius),
                                      tile.of_columns[column].shift_for(basis.radius));
        }
        tile.store<parts>(row, column, sum.data());
    }
}

class CpuEmulation final : public ProcessorEmulation, private Steps {
public:
    void set_threads(int threads) override { team_.muster(threads); }

    int run(const EmulatedCall& call, const HostOperands& operands, std::byte* scratch) override {
        return emulator_.run(*this, call, operands.c, scratch);
    }

private:
    void survey(int /*room*/, const Panel& panel) override {
        team_.run(panel.lines, [&](std::int64_t line) {
            Line found;
            for (std::int64_t position = 0; position < panel.depth; ++position) {
                panel.parts == 1 ? found.add<1>(panel.at(line, position))
                                 : found.add<2>(panel.at(line, position));
            }
            found.finish();
            panel.survey[line] = found;
        });
    }

    const Line* await_survey(int /*room*/, const Panel& panel) override { return panel.survey; }

    void convert(const Panel& panel, const Basis& basis) override {
        team_.run(panel.lines, [&](std::int64_t line) {
            (panel.parts == 1 ? convert_line<1> : convert_line<2>)(panel, basis, line);
        });
    }

    void outline(const Panel& panel) override {
        team_.run(panel.lines, [&](std::int64_t line) {
            for (std::int64_t position = 0; position < panel.pitch; ++position) {
                panel.outline[line * panel.pitch + position] =
                    position < panel.depth
                        ? (panel.parts == 1
                               ? outline_of<1>
                               : outline_of<2>)(panel.at(line, position), panel.survey[line].outline_scale())
                        : std::int8_t{0};
            }
        });
    }

    void multiply(const Products& products) override {
        team_.run(products.count * products.rows, [&](std::int64_t index) {
            const std::int64_t plane = index / products.rows;
            const std::int8_t* const row =
                products.a + plane * products.a_plane_bytes + index % products.rows * products.depth;
            for (std::int64_t column = 0; column < products.columns; ++column) {
                products.c[index * products.columns + column] = std::inner_product(
                    row, row + products.depth,
                    products.b + plane * products.b_plane_bytes + column * products.depth, 0);
            }
        });
    }

    double least_cosine(const Tile& tile) override {
        float least = 1;
        for (std::int64_t row = 0; row < tile.rows; ++row) {
            for (std::int64_t column = 0; column < tile.columns; ++column) {
                least = std::min(least, tile.cosine_at(row, column));
            }
        }
        return least;
    }

    void rebuild(const Tile& tile, const Basis& basis) override {
        team_.run(tile.rows, [&](std::int64_t row) {
            (tile.parts == 1 ? rebuild_row<1> : rebuild_row<2>)(tile, basis, row);
        });
    }

    Team team_;
    Emulator emulator_;
};

} // namespace

std::shared_ptr<ProcessorEmulation> make_kit() {
    return std::make_shared<CpuEmulation>();
}

} // namespace splitpoint::kernels::cpu::emulation
