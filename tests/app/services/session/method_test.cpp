#include "app/services/session/choose_split.hpp"
#include "db/store.hpp"
#include "tests/engine/results/analysis/made_emulation.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

using namespace splitpoint;

class MethodTest : public QObject {
    Q_OBJECT

private slots:
    void a_stored_run_settles_the_method_only_for_those_who_ask() {
        const QTemporaryDir folder;
        db::Store store(folder.filePath("runs.db").toStdString());
        Run run = testing::run_with_both_methods();
        testing::add_method(run, 1024, Method::native, {1.0, 0.5, 1.0});
        testing::add_method(run, 1024, Method::emulated, {9.0, 0.5, 0.1});
        store.insert(run);
        QCOMPARE(store.list().at(0).emulation, 0.0);
        QCOMPARE(store.list().at(0).top_method, Method::emulated);
        const auto choice = [&](Plan plan, std::int64_t side = 1024) {
            MultiplyOutcome product{.plan = std::move(plan)};
            choose_split(store, testing::some_hardware(), testing::cube_of(side), product);
            return std::pair(product.plan.shares.at(0), product.ruled_out.value_or(Method::none));
        };
        const std::pair halves{Shares{0.5, 0.5}, Method::none};
        QVERIFY(choice({}) == halves);
        QVERIFY(choice(testing::run_with_both_methods(1e-8).plan) == halves);
        QVERIFY(choice(run.plan) == std::pair(Shares{1}, Method::native));
        QVERIFY(choice(run.plan, 400) == std::pair(Shares{1}, Method::none));
    }
};

SPLITPOINT_SUITE(MethodTest)
#include "method_test.moc"
