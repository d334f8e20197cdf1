#include "kernels/shared/emulation/emulator.hpp"
#include "tests/support/gpu/kits.hpp"
#include "tests/support/gpu/memory.hpp"
#include "tests/support/gpu/queue.hpp"

#include <algorithm>
#include <array>
#include <numeric>

// One element at a time, with the arithmetic that CUDA's kernels use.
namespace splitpoint::testing::gpu {

using namespace kernels;
using namespace kernels::emulation;

namespace {

template <int parts>
void survey_lines(const Panel& panel) {
    for (std::int64_t line = 0; line < panel.lines; ++line) {
        Line found;
        for (std::int64_t position = 0; position < panel.depth; ++position) {
            found.add<parts>(panel.at(line, position));
        }
        found.finish();
        panel.survey[line] = found;
    }
}

template <int parts>
void convert_lines(const Panel& panel, const Basis& basis) {
    for (std::int64_t line = 0; line < panel.lines; ++line) {
        const double scale = power_of_two(panel.survey[line].shift_for(basis.radius));
        for (std::int64_t position = 0; position < panel.pitch; ++position) {
            std::array<std::uint64_t, parts> element{};
            for (int part = 0; part < parts; ++part) {
                const double factor = part == 1 && panel.conjugated ? -scale : scale;
                element[part] = biased(position < panel.depth ? panel.at(line, position)[part] * factor : 0);
            }
            for (int plane = 0; plane < basis.count * parts; ++plane) {
                panel.planes[plane * panel.plane_bytes + line * panel.pitch + position] =
                    static_cast<std::int8_t>(
                        basis.moduli[plane / parts].residue<parts>(element.data(), plane % parts));
            }
        }
    }
}

template <int parts>
void outline_lines(const Panel& panel) {
    for (std::int64_t line = 0; line < panel.lines; ++line) {
        std::int8_t* const outline = panel.outline + line * panel.pitch;
        std::fill_n(outline, panel.pitch, 0);
        for (std::int64_t position = 0; position < panel.depth; ++position) {
            outline[position] =
                outline_of<parts>(panel.at(line, position), panel.survey[line].outline_scale());
        }
    }
}

void multiply_planes(const Products& products) {
    std::int32_t* sum = products.c;
    for (int plane = 0; plane < products.count; ++plane) {
        for (std::int64_t row = 0; row < products.rows; ++row) {
            const std::int8_t* const a = products.a + plane * products.a_plane_bytes + row * products.depth;
            for (std::int64_t column = 0; column < products.columns; ++column) {
                *sum++ = std::inner_product(
                    a, a + products.depth,
                    products.b + plane * products.b_plane_bytes + column * products.depth, 0);
            }
        }
    }
}

template <int parts>
void rebuild_elements(const Tile& tile, const Basis& basis) {
    for (std::int64_t row = 0; row < tile.rows; ++row) {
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
}

class EmulationKit final : public AcceleratorEmulation, private Steps {
public:
    EmulationKit(GpuState& state, Scheduler& scheduler) : state_(state), scheduler_(scheduler) {}

    std::string obstacle(EmulationStep step) override {
        if (!state_.has_integer_units) {
            return "this card lacks int8 matrix units";
        }
        return step == EmulationStep::vendor ? "this card's vendor emulates nothing" : "";
    }

    int enqueue(Queue& queue, const EmulatedCall& call, const DeviceOperands& operands) override {
        expect_scratch(operands, call.rooms.bytes());
        queue_ = &static_cast<LazyQueue&>(queue);
        return emulator_.run(*this, call, view_of_c(call, operands), data_of(*operands.scratch));
    }

private:
    struct Survey {
        explicit Survey(Scheduler& scheduler) : done(scheduler) {}

        LazyEvent done;
        std::shared_ptr<std::vector<Line>> lines; ///< In host memory, once it is done.
    };

    static HostMatrix view_of_c(const EmulatedCall& call, DeviceOperands operands) {
        if (!call.surveys()) {
            return views_of(call.product, operands).c;
        }
        const Gemm& product = call.product;
        const bool of_a = call.step == EmulationStep::survey_a;
        const std::int64_t lines = of_a ? product.m : product.n;
        const bool lines_are_rows = of_a ? !product.transpose_a : product.transpose_b;
        return view_of(operands.c, lines_are_rows ? lines : product.k, lines_are_rows ? product.k : lines,
                       element_bytes(product.precision));
    }

    void survey(int room, const Panel& panel) override {
        Survey& survey = surveys_.try_emplace(room, scheduler_).first->second;
        survey.lines = std::make_shared<std::vector<Line>>(panel.lines);
        queue_->launch([panel, lines = survey.lines] {
            (panel.parts == 1 ? survey_lines<1> : survey_lines<2>)(panel);
            std::copy_n(panel.survey, panel.lines, lines->begin());
        });
        queue_->record(survey.done);
    }

    const Line* await_survey(int room, const Panel& /*panel*/) override {
        Survey& survey = surveys_.at(room);
        survey.done.wait();
        return survey.lines->data();
    }

    void convert(const Panel& panel, const Basis& basis) override {
        ++state_.conversions;
        queue_->launch(
            [panel, &basis] { (panel.parts == 1 ? convert_lines<1> : convert_lines<2>)(panel, basis); });
    }

    void outline(const Panel& panel) override {
        queue_->launch([panel] { (panel.parts == 1 ? outline_lines<1> : outline_lines<2>)(panel); });
    }

    void multiply(const Products& products) override {
        queue_->launch([products] { multiply_planes(products); });
    }

    double least_cosine(const Tile& tile) override {
        const auto least = std::make_shared<float>(1);
        queue_->launch([tile, least] {
            for (std::int64_t index = 0; index < tile.rows * tile.columns; ++index) {
                *least = std::min(*least, tile.cosine_at(index / tile.columns, index % tile.columns));
            }
        });
        queue_->finish();
        return *least;
    }

    void rebuild(const Tile& tile, const Basis& basis) override {
        queue_->launch(
            [tile, &basis] { (tile.parts == 1 ? rebuild_elements<1> : rebuild_elements<2>)(tile, basis); });
    }

    GpuState& state_;
    Scheduler& scheduler_;
    LazyQueue* queue_ = nullptr; ///< That of the call in progress.
    Emulator emulator_;
    std::map<int, Survey> surveys_; ///< By room.
};

} // namespace

std::shared_ptr<AcceleratorEmulation> make_emulation_kit(GpuState& state, Scheduler& scheduler) {
    return std::make_shared<EmulationKit>(state, scheduler);
}

} // namespace splitpoint::testing::gpu
