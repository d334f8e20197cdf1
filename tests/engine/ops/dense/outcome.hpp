#pragma once

#include "engine/ops/factor/problem.hpp"
#include "kernels/api/error.hpp"
#include "tests/engine/ops/rig/rig.hpp"

#include <QTest>

namespace splitpoint::testing {

/// Gives a data-driven test the column `id`, with a row for the first device of each back end.
inline void add_accelerator_rows() {
    QTest::addColumn<QString>("id");
    for (const char* id : {"cuda:0", "opencl:0"}) {
        QTest::newRow(id) << QString(id);
    }
}

/// Why a row's device cannot be opened. Empty if it can.
inline QString absence_of(const QString& id) {
    try {
        open_device(id.toStdString());
    } catch (const kernels::DeviceError& error) {
        return error.what();
    }
    return {};
}

/// Gives the fault of what `check` executes, or the exception's message. Empty if it passed.
inline QString outcome_of(ops::Problem& problem, const std::function<void()>& check) {
    try {
        check();
        return QString::fromStdString(problem.verify().fault.value_or(""));
    } catch (const Unsuitable& error) {
        return QString("skipped: ") + error.what();
    } catch (const std::exception& error) {
        return QString("failed: ") + error.what();
    }
}

inline QString outcome_of(ops::Problem& problem, const Setting& setting) {
    return outcome_of(problem, [&] { problem.prepare(setting)->execute(ops::Purpose::check); });
}

inline QString outcome_of(ops::factor::BlockedProblem& problem,
                          const ops::factor::Configuration& configuration) {
    return outcome_of(problem, [&] { problem.trial_for(configuration)->execute(ops::Purpose::check); });
}

} // namespace splitpoint::testing

/// Fetches the row's `id`, or skips the row with the reason.
#define FETCH_ACCELERATOR()                                                                                  \
    QFETCH(QString, id);                                                                                     \
    if (const QString absence = ::splitpoint::testing::absence_of(id); !absence.isEmpty()) {                 \
        QSKIP(qPrintable(absence));                                                                          \
    }
