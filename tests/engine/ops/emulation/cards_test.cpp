#include "engine/core/types/unsuitable.hpp"
#include "tests/engine/ops/emulation/properties.hpp"
#include "tests/support/suite.hpp"

namespace splitpoint::testing {

/// Every real accelerator that can emulate. It is short enough to run under a vendor's sanitizer.
class CardsTest : public QObject {
    Q_OBJECT

    std::vector<std::string> cards_;
    std::string obstacles_;

    void on_each_card(const std::function<void(execute::Machine&)>& check) const {
        for (const std::string& id : cards_) {
            check(*Rig({id}).machine);
        }
    }

private slots:
    void initTestCase() {
        for (const std::string& id : real_accelerators()) {
            std::string obstacle;
            try {
                obstacle =
                    (*Rig({id}).machine)[0].station->emulation().obstacle(kernels::EmulationStep::multiply);
            } catch (const Unsuitable& refusal) {
                obstacle = refusal.what();
            }
            if (obstacle.empty()) {
                cards_.push_back(id);
            }
            obstacles_ += "; " + obstacle;
        }
    }

    void init() {
        if (cards_.empty()) {
            QSKIP(("no accelerator here can emulate" + obstacles_).c_str());
        }
    }

    void each_element_is_as_accurate_as_promised() {
        on_each_card([](execute::Machine& machine) {
            for (const QString& kind : operand_kinds()) {
                check_accuracy(machine, kind, 3);
                QVERIFY2(!QTest::currentTestFailed(), qPrintable(kind));
            }
        });
    }

    void integers_are_exact() {
        on_each_card([](execute::Machine& machine) { check_integers_are_exact(machine, 12); });
    }

    void only_tiles_with_nan_or_infinity_are_native() {
        on_each_card(
            [](execute::Machine& machine) { check_only_tiles_with_nan_or_infinity_are_native(machine, 6); });
    }

    void long_lines_overflow_nothing() { on_each_card(check_long_lines); }

    void every_tiling_is_right() {
        on_each_card([](execute::Machine& machine) { check_tilings(machine, 9); });
    }

    void large_tiles_are_right() { on_each_card(check_large_tiles); }

    void splits_with_the_cpu_are_right() {
        for (const std::string& id : cards_) {
            check_splits(*Rig({"cpu", id}).machine, MemoryMode::pinned, 0, 1);
            check_splits(*Rig({"cpu", id}).machine, MemoryMode::resident, 0, 2);
            check_splits(*Rig({"cpu", id}, 900 << 10).machine, MemoryMode::pageable, 900 << 10, 3);
        }
    }
};

SPLITPOINT_SUITE(CardsTest)

} // namespace splitpoint::testing

#include "cards_test.moc"
