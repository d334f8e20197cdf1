#include "engine/ops/factor/planner.hpp"
#include "engine/ops/factor/records.hpp"
#include "engine/ops/spectrum/planner.hpp"
#include "engine/ops/syrk/planner.hpp"
#include "engine/ops/trsm/planner.hpp"
#include "tests/engine/ops/dense/outcome.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/gpu/plain_matrix.hpp"
#include "tests/support/gpu/reference_dense.hpp"
#include "tests/support/suite.hpp"

#include <QRegularExpression>

namespace splitpoint::testing {
namespace {

using kernels::Routine;
using ops::factor::Factorization;
using ops::factor::Op;

/// A caller's matrix: pageable, with a padded leading dimension, and random throughout.
struct Stored {
    Stored(Dice& dice, Precision type, std::int64_t rows, std::int64_t width, bool heavy_diagonal = false)
        : precision(type), columns(width), stride(rows + dice.between(0, 3)),
          memory(stride * columns * element_bytes(type)) {
        PlainMatrix values(stride, columns);
        for (std::int64_t column = 0; column < columns; ++column) {
            for (std::int64_t row = 0; row < stride; ++row) {
                const Number value(dice.fraction() - 0.5, dice.fraction() - 0.5);
                values(row, column) = !heavy_diagonal ? value
                                      : row == column ? 2 + value.real()
                                                      : value / (1.0 * rows);
            }
        }
        values.store(precision, host());
    }

    kernels::HostMatrix host() { return {memory.data(), stride}; }
    kernels::HostBuffer store() { return {memory.data(), std::ssize(memory)}; }

    /// In every element, the padding and the other triangle too.
    bool agrees_with(Stored& expected) {
        const PlainMatrix one = PlainMatrix::load(precision, host(), stride, columns);
        const PlainMatrix other = PlainMatrix::load(precision, expected.host(), stride, columns);
        for (std::int64_t index = 0; index < stride * columns; ++index) {
            const Number wanted = other(index % stride, index / stride);
            if (!(std::abs(one(index % stride, index / stride) - wanted) <= 1e-8 * (1 + std::abs(wanted)))) {
                return false;
            }
        }
        return true;
    }

    Precision precision;
    std::int64_t columns;
    std::int64_t stride;
    std::vector<std::byte> memory;
};

/// One random call on random devices, beside the serial reference.
class RandomCall {
public:
    RandomCall(std::uint64_t seed, const std::vector<std::string>& ids)
        : dice_(seed), precision_(dice_.one_of({Precision::f64, Precision::c128})),
          block_(dice_.between(3, 8)), resident_(seed % 5 == 0),
          rig_(ids,
               resident_ || ids[1] != "sim:0" ? 0 : dice_.one_of({0, 2500, 4000}) * element_bytes(precision_),
               seed) {}

    bool syrk() {
        ops::syrk::Call call{precision_, {dice_.flip(), dice_.flip(), dice_.flip(), 1.5}, length(), length()};
        ops::factor::RankUpdate& update = call.update;
        update.beta = dice_.flip() ? 0 : factor(!update.hermitian);
        Stored a(dice_, precision_, update.transposed ? call.k : call.n, update.transposed ? call.n : call.k);
        Stored c(dice_, precision_, call.n, call.n);
        Stored expected = c;
        call.a_stride = a.stride;
        call.c_stride = c.stride;
        reference_dense({.routine = Routine::symmetric,
                         .sizes = {precision_, call.n, call.n, call.k, update.transposed, false, update.alpha,
                                   update.beta},
                         .form = {.upper = update.upper, .hermitian = update.hermitian}},
                        {a.host(), {}, expected.host()});
        execute(std::bind_front(ops::syrk::plan_update, call, sweeping()), {a.store(), {}, c.store()});
        return c.agrees_with(expected);
    }

    bool trsm() {
        const kernels::Form form{dice_.flip(), dice_.flip(), dice_.flip()};
        const Op op = dice_.one_of({Op::none, Op::transpose, Op::conjugate});
        ops::trsm::Call call{precision_, {form, op, factor(true)}, length(), length()};
        const std::int64_t order = form.on_right ? call.n : call.m;
        Stored a(dice_, precision_, order, order, true);
        Stored b(dice_, precision_, call.m, call.n);
        Stored expected = b;
        call.a_stride = a.stride;
        call.b_stride = b.stride;
        solve(call.triangle, call.m, a, expected);
        execute(std::bind_front(ops::trsm::plan_solve, call, sweeping()), {a.store(), {}, b.store()});
        return b.agrees_with(expected);
    }

    /// posv, gesv, getrf or geqrf.
    bool factorization(Factorization kind, bool solves) {
        const bool is_cholesky = kind == Factorization::cholesky;
        const std::int64_t m = length();
        const std::int64_t n = solves ? m : length();
        const bool upper = is_cholesky && dice_.flip();
        Stored a(dice_, precision_, m, n, is_cholesky);
        Stored b(dice_, precision_, m, length());
        Stored taus(dice_, precision_, std::min(m, n), 1);
        std::array expected{a, b, taus};
        std::vector<std::int32_t> pivots(n + 1);
        std::vector<std::int32_t> records(4 * n + 8);
        const kernels::HostMatrix record{reinterpret_cast<std::byte*>(pivots.data())};
        const bool is_qr = kind == Factorization::qr;
        reference_dense({.routine = is_qr         ? Routine::qr
                                    : is_cholesky ? Routine::cholesky
                                                  : Routine::lu,
                         .sizes = {precision_, m, n},
                         .form = {upper}},
                        {{}, is_qr ? expected[2].host() : record, expected[0].host()});
        if (solves) {
            reference_dense({Routine::swap_rows, {precision_, m, b.columns, is_cholesky ? 0 : m}},
                            {record, {}, expected[1].host()});
            solve({{.upper = upper, .unit_diagonal = !is_cholesky}, upper ? Op::conjugate : Op::none}, m,
                  expected[0], expected[1]);
            solve({{.upper = upper || !is_cholesky}, is_cholesky && !upper ? Op::conjugate : Op::none}, m,
                  expected[0], expected[1]);
        }
        using ops::factor::Panels;
        const ops::factor::Factoring factoring{
            kind,
            precision_,
            ops::factor::Blocking::along_diagonal(m, n, block_),
            a.stride,
            upper,
            true,
            solves ? b.columns : 0,
            b.stride,
            dice_.one_of({Panels::on_owner, Panels::on_processor, Panels::on_accelerator}),
            dice_.one_of({1, 2, 256}),
            resident_};
        const kernels::HostBuffer record_store(reinterpret_cast<std::byte*>(records.data()),
                                               4 * std::ssize(records));
        execute(std::bind_front(ops::factor::plan_factorization, factoring),
                {a.store(), is_qr ? taus.store() : record_store, b.store()});
        const auto has_lapacks_pivots = [&] {
            return std::ranges::equal(lapack_pivots(factoring.blocking, records.data()),
                                      std::span(pivots).first(std::min(m, n)));
        };
        return a.agrees_with(expected[0]) && b.agrees_with(expected[1]) && taus.agrees_with(expected[2]) &&
               (is_qr || lapack_info(factoring.blocking, records.data()) == 0) &&
               (kind != Factorization::lu || has_lapacks_pivots());
    }

    bool nth(std::uint64_t index) {
        constexpr std::array kinds{Factorization::cholesky, Factorization::lu, Factorization::lu,
                                   Factorization::qr};
        return index == 4 ? syrk() : index == 5 ? trsm() : factorization(kinds.at(index), index < 2);
    }

    bool went_out_of_core = false;

private:
    std::int64_t length() {
        return dice_.one_of({dice_.between(1, 12), dice_.between(30, 70), dice_.between(30, 70)});
    }
    kernels::Scalar factor(bool may_be_complex) {
        return {-0.75, may_be_complex && is_complex(precision_) ? 0.5 : 0};
    }
    ops::factor::Sweeping sweeping() { return {block_, dice_.one_of({1, 2, 4}), resident_}; }

    void solve(const ops::factor::Triangle& triangle, std::int64_t m, Stored& a, Stored& b) const {
        reference_dense({.routine = Routine::solve,
                         .sizes = {.precision = precision_,
                                   .m = m,
                                   .n = b.columns,
                                   .transpose_a = triangle.op != Op::none,
                                   .alpha = triangle.alpha,
                                   .conjugate_a = triangle.op == Op::conjugate},
                         .form = triangle.form},
                        {a.host(), {}, b.host()});
    }

    void execute(const ops::factor::Draft& draft, const execute::HostStores& stores) {
        execute::Machine& machine = *rig_.machine;
        Shares shares(machine.size());
        shares[1] = 1;
        shares = dice_.flip() ? shares : dice_.shares(machine.size());
        std::vector<ops::DeviceBudget> budgets;
        for (const execute::Unit& unit : machine) {
            budgets.push_back(ops::budget_of(unit, shares[unit.index]));
        }
        const auto job =
            std::make_shared<execute::Job>(ops::factor::fit_schedule(machine, budgets, draft), stores);
        went_out_of_core = std::ranges::any_of(job->schedule().loads,
                                               [](const auto& load) { return load.second.out_of_core; });
        ops::factor::FactorTrial(machine, job, Route::driver, LaunchOrder::listed, [](ops::Purpose) {
        }).execute(ops::Purpose::check);
    }

    Dice dice_;
    Precision precision_;
    std::int64_t block_;
    bool resident_;
    Rig rig_;
};

} // namespace

/// The planners as BLAS and LAPACK are called: on any triangle, side, transposition and leading dimension.
class PlannersTest : public QObject {
    Q_OBJECT

    static constexpr int kinds = 6;

    /// Gives the fewest calls of any kind that ran, and that ran out of core.
    static void try_calls(std::uint64_t each, const std::vector<std::string>& ids,
                          std::pair<int, int>& fewest) {
        std::array<int, kinds> ran{};
        std::array<int, kinds> out_of_core{};
        for (std::uint64_t seed = 0; seed < each * kinds; ++seed) {
            RandomCall call(seed, ids);
            try {
                QVERIFY2(call.nth(seed % kinds), qPrintable(QString("seed %1").arg(seed)));
                ++ran.at(seed % kinds);
                out_of_core.at(seed % kinds) += call.went_out_of_core;
            } catch (const Unsuitable& error) {
                QVERIFY2(QString(error.what()).contains(QRegularExpression("would get|may use")),
                         error.what());
            }
        }
        fewest = {std::ranges::min(ran), std::ranges::min(out_of_core)};
    }

private slots:
    void any_call_gives_the_references_result_and_touches_nothing_else() {
        std::pair<int, int> fewest;
        try_calls(120, {"cpu", "sim:0", "sim:1"}, fewest);
        QVERIFY2(fewest.first > 60 && fewest.second > 8,
                 qPrintable(QString("%1, %2").arg(fewest.first).arg(fewest.second)));
    }

    void real_devices_do_too_data() { add_accelerator_rows(); }

    void real_devices_do_too() {
        FETCH_ACCELERATOR();
        std::pair<int, int> fewest;
        try_calls(5, {"cpu", id.toStdString()}, fewest);
        QVERIFY(fewest.first > 1);
    }

    void a_full_svd_leaves_the_callers_matrix_and_gives_a_unitary_u() {
        for (const std::string id : {"sim:0", "cuda:0"}) {
            if (id != "sim:0" && !absence_of(id.c_str()).isEmpty()) {
                continue;
            }
            Rig rig({id});
            Dice dice(1);
            Stored a(dice, Precision::c128, 14, 5);
            Stored u(dice, Precision::c128, 14, 14);
            Stored record(dice, Precision::c128, kernels::Spectrum{5}.elements(true), 1);
            const Stored given = a;
            const ops::spectrum::Call call{{Routine::svd, {Precision::c128, 14, 5, 14}}, a.stride, u.stride};
            const auto job = std::make_shared<execute::Job>(
                ops::spectrum::plan_spectrum(call, false, {ops::budget_of((*rig.machine)[0], 1)}),
                execute::HostStores{a.store(), record.store(), u.store()});
            ops::factor::FactorTrial(*rig.machine, job, Route::driver, LaunchOrder::listed, [](ops::Purpose) {
            }).execute(ops::Purpose::check);
            QVERIFY(a.memory == given.memory);
            const PlainMatrix left = PlainMatrix::load(Precision::c128, u.host(), 14, 14);
            for (int index = 0; index < 14 * 14; ++index) {
                QVERIFY(std::abs(left.dot(index / 14, index % 14) - (index % 15 == 0 ? 1.0 : 0.0)) < 1e-12);
            }
        }
    }
};

SPLITPOINT_SUITE(PlannersTest)

} // namespace splitpoint::testing

#include "planners_test.moc"
