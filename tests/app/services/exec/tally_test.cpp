#include "app/services/exec/summary.hpp"
#include "engine/core/protocol/board.hpp"
#include "tests/app/services/exec/made_programs.hpp"
#include "tests/support/suite.hpp"

#include <thread>

using namespace splitpoint;
using namespace splitpoint::testing;

class TallyTest : public QObject {
    Q_OBJECT

private slots:
    void calls_are_counted_exactly_on_any_number_of_threads() {
        const auto board = std::make_unique<offload::Board>();
        constexpr std::size_t lanes = offload::Tally::lanes;
        {
            std::vector<std::jthread> threads;
            for (const std::size_t number : {std::size_t{1}, lanes - 1, lanes, lanes + 1, 2 * lanes}) {
                threads.emplace_back([&, number] {
                    for (int call = 0; call < 100'000; ++call) {
                        board->tally.add_call({}, cube_of(2), 16, number);
                    }
                });
            }
        }
        const exec::Calls calls = exec::summary_of(*board, {}).calls.at(0);
        QCOMPARE(calls.count, 500'000);
        QCOMPARE(calls.flops, 8e6);
    }

    void many_small_shapes_do_not_crowd_out_a_large_one() {
        const auto board = std::make_unique<offload::Board>();
        for (std::int64_t m = 1; m <= 50'000; ++m) {
            board->tally.add_call({}, {m, 2, 2}, gemm_flops({m, 2, 2}), 1);
            QVERIFY(m != 4000 || exec::summary_of(*board, {}).has_all_shapes);
        }
        board->tally.add_call({}, cube_of(4096), gemm_flops(cube_of(4096)), 1);
        const exec::Summary summary = exec::summary_of(*board, {});
        QCOMPARE(summary.calls.at(0).count, 50'001);
        QVERIFY(summary.shapes.front() == cube_of(4096));
        QVERIFY(!summary.has_all_shapes);
    }
};

SPLITPOINT_SUITE(TallyTest)
#include "tally_test.moc"
