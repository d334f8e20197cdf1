#pragma once

#include <QObject>
#include <QTest>

#include <memory>

namespace splitpoint::testing {

using SuiteFactory = std::unique_ptr<QObject> (*)();

/// A suite is named after its file: `x_test.cpp` holds the suite `x`.
bool register_suite(const char* file, SuiteFactory factory) noexcept;

/// `test-folder [SUITE [Qt Test arguments]]`. Settings and data folders point to a temporary one.
int run_suites(QStringList arguments);

} // namespace splitpoint::testing

#define SPLITPOINT_SUITE(Class)                                                                              \
    [[maybe_unused]] static const bool registered_##Class = ::splitpoint::testing::register_suite(           \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });
