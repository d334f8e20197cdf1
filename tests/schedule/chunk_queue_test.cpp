#include "engine/schedule/chunk_queue.hpp"
#include "tests/schedule/coverage.hpp"
#include "tests/schedule/interpreter.hpp"
#include "tests/support/suite.hpp"

namespace splitpoint::schedule {
namespace {

struct Outcome {
    std::vector<std::vector<Rect>> claims;
    std::vector<double> finish_s;
};

/// Devices that take `real_s` for all of C, while the queue believes `believed_s`.
Outcome play(std::int64_t rows, std::int64_t columns, int chunks, const std::vector<double>& believed_s,
             const std::vector<double>& real_s) {
    const auto part = [=](const Rect& rect) { return 1.0 * rect.area() / rows / columns; };
    std::vector<Taker> takers(believed_s.size());
    std::ranges::transform(believed_s, takers.begin(), [&](double whole_s) {
        return Taker{whole_s, [=](const Rect& rect) { return whole_s * part(rect); }};
    });
    ChunkQueue queue(rows, columns, chunks, takers);
    Outcome outcome{std::vector<std::vector<Rect>>(real_s.size()), std::vector<double>(real_s.size())};
    std::vector<std::size_t> working(real_s.size());
    std::iota(working.begin(), working.end(), 0);
    while (!working.empty()) {
        const std::size_t next =
            std::ranges::min(working, {}, [&](std::size_t each) { return outcome.finish_s[each]; });
        if (const auto rect = queue.claim(next, outcome.finish_s[next])) {
            outcome.claims[next].push_back(*rect);
            outcome.finish_s[next] += real_s[next] * part(*rect);
        } else {
            std::erase(working, next);
        }
    }
    return outcome;
}

} // namespace

class ChunkQueueTest : public QObject {
    Q_OBJECT

private slots:
    void every_chunk_is_claimed_once_and_plans_rightly() {
        testing::Dice dice(5);
        for (int round = 0; round < 300; ++round) {
            const Gemm product{
                .m = dice.between(1, 48), .n = dice.between(1, 48), .k = 6, .beta = dice.one_of({0.0, 2.0})};
            std::vector<double> believed_s;
            std::vector<double> real_s;
            for (std::int64_t device = dice.between(2, 4); device > 0; --device) {
                believed_s.push_back(dice.one_of({1.0, 1.5, 40.0}));
                real_s.push_back(believed_s.back() * (0.5 + dice.fraction()));
            }
            const Outcome outcome =
                play(product.m, product.n, dice.one_of({1, 7, 16, 100, 1024}), believed_s, real_s);
            const Rect whole{{0, product.m}, {0, product.n}};
            const Recipe recipe{.form = dice.flip() ? Form::strips : Form::blocks,
                                .by_columns = dice.flip(),
                                .lead = dice.between(0, 20),
                                .slab = 2,
                                .strip = 5,
                                .compute_lanes = 2,
                                .block = {9, 14, dice.one_of({2, 6})}};
            std::vector<Rect> all;
            for (const std::vector<Rect>& claims : outcome.claims) {
                Program program;
                const auto planner = make_planner(product, whole, recipe);
                for (const Rect& rect : claims) {
                    planner->append(all.emplace_back(rect), program);
                }
                QCOMPARE(find_fault(program, product, layout_of(product, whole, recipe), claims, dice), "");
            }
            QVERIFY(tile_exactly(all, product.m, product.n));
        }
    }

    void a_slow_device_never_finishes_last() {
        for (const int chunks : {16, 64, 256, 1024}) {
            for (const double slow_s : {3.0, 10.0, 30.0, 100.0, 2000.0}) {
                const Outcome outcome = play(4096, 4096, chunks, {slow_s, 1}, {slow_s, 1});
                QVERIFY(outcome.finish_s[0] <= outcome.finish_s[1]);
            }
        }
    }

    void fine_chunks_come_near_the_ideal_split() {
        const Outcome outcome = play(4096, 4096, 1024, {9, 1, 2}, {9, 1, 2});
        QVERIFY(std::ranges::max(outcome.finish_s) < 1.02 / (1 / 9.0 + 1 + 1 / 2.0));
    }

    void a_device_that_proves_slower_takes_less() {
        const Outcome outcome = play(4096, 4096, 1024, {2, 1}, {3.6, 1});
        QVERIFY(std::ranges::max(outcome.finish_s) < 1.05 / (1 / 3.6 + 1));
    }

    void an_abandoned_queue_is_empty() {
        ChunkQueue queue(64, 64, 16, {{1, [](const Rect&) { return 0.1; }}});
        queue.abandon();
        QVERIFY(!queue.claim(0, 0));
    }
};

SPLITPOINT_SUITE(ChunkQueueTest)

} // namespace splitpoint::schedule

#include "chunk_queue_test.moc"
