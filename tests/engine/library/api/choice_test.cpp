#include "engine/library/api/front_end.hpp"
#include "tests/app/cli/terminal.hpp"
#include "tests/engine/library/api/devices.hpp"
#include "tests/support/suite.hpp"

#include <thread>

namespace splitpoint::testing {

class ChoiceTest : public QObject {
    Q_OBJECT

    Terminal terminal_;
    QString accelerator_;

    /// Squares a matrix of ones, and tells who did and why.
    static QString square(int order) {
        const std::vector<double> ones(static_cast<std::size_t>(order) * order, 1);
        std::vector<double> result(ones.size(), 1);
        if (splitpoint_dgemm(SPLITPOINT_COL_MAJOR, SPLITPOINT_NO_TRANS, SPLITPOINT_NO_TRANS, order, order,
                             order, 1, ones.data(), order, ones.data(), order, 1, result.data(),
                             order) != 0) {
            return splitpoint_last_error();
        }
        return std::ranges::count(result, order + 1) != std::ssize(result)
                   ? "wrong"
                   : QString("%1; %2").arg(splitpoint_last_devices(), splitpoint_last_reason());
    }

    static int eigenvalues_of_identity(std::vector<double>& values) {
        const int order = static_cast<int>(values.size());
        std::vector<double> identity(values.size() * values.size());
        for (std::size_t index = 0; index < identity.size(); index += order + 1) {
            identity[index] = 1;
        }
        return splitpoint_dsyevd(SPLITPOINT_ROW_MAJOR, 'N', 'L', order, identity.data(), order,
                                 values.data());
    }

    /// Products and eigenvalues from the order 64 on go to the device.
    int use_policy_for(const QString& device) const {
        terminal_.write(
            "policy.json",
            QString(R"({"format": "splitpoint-policy", "format_version": 1, "devices": ["cpu", "%1"],
            "rules": [{"precision": "f64", "size": 64, "shares": [0.25, 0.75], "run": 7}],
            "other_rules": [{"workload": "eigh", "values_only": true, "precision": "f64", "size": 64, "shares": [0, 1]}]})")
                .arg(device)
                .toUtf8());
        return splitpoint_use_policy(qPrintable(terminal_.folder.filePath("policy.json")));
    }

private slots:
    void initTestCase() {
        accelerator_ = first_accelerator();
        if (accelerator_.isEmpty()) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
    }

    void a_policy_offloads_what_reaches_its_rules() {
        QCOMPARE(use_policy_for(accelerator_), 0);
        QCOMPARE(square(63), "cpu; no rule of the policy offloads such a call");
        QCOMPARE(square(64), "cpu 25%, " + accelerator_ + " 75%; a rule of the policy, from run 7");
    }

    void without_a_stored_policy_the_cpu_computes() {
        QCOMPARE(split_with(accelerator_, 1), 0);
        QCOMPARE(splitpoint_use_policy(nullptr), SPLITPOINT_ERROR_POLICY);
        QCOMPARE(splitpoint_last_error() + QString("\n"),
                 terminal_.type("policy").err.replace(0, qstrlen("splitpoint-cli"), "splitpoint_use_policy"));
        QVERIFY2(square(128).startsWith("cpu; there is no policy: "), qPrintable(square(128)));
    }

    void a_choice_that_fails_changes_nothing() {
        QCOMPARE(split_with(accelerator_, 1), 0);
        QCOMPARE(splitpoint_use_policy("/no/such/policy.json"), SPLITPOINT_ERROR_POLICY);
        QVERIFY(QString(splitpoint_last_error()).contains("/no/such/policy.json"));
        QCOMPARE(use_policy_for("opencl:99"), SPLITPOINT_ERROR_POLICY);
        QCOMPARE(split_with("opencl:99", 1), SPLITPOINT_ERROR_DEVICE);
        QVERIFY2(QString(splitpoint_last_error()).contains("opencl:99"), splitpoint_last_error());
        QCOMPARE(splitpoint_use_split(0, nullptr, nullptr), -1);
        QCOMPARE(splitpoint_use_split(1, nullptr, nullptr), -2);
        for (const char* id : {"gpu", "cpu", ""}) {
            QCOMPARE(split_with(id, 0.5), -2);
        }
        for (const double share : {1.5, -0.5, std::nan(""), HUGE_VAL}) {
            QCOMPARE(split_with(accelerator_, share), -3);
        }
        QCOMPARE(square(16), accelerator_ + "; the explicit split");
    }

    void what_a_device_declines_goes_to_the_cpu_only_under_a_policy() {
        if (split_with("opencl:0", 1) != 0) {
            QSKIP(splitpoint_last_error());
        }
        std::vector<double> values(64);
        QCOMPARE(eigenvalues_of_identity(values), SPLITPOINT_ERROR_DEVICE);
        QVERIFY2(QString(splitpoint_last_error()).contains("no eigh"), splitpoint_last_error());
        QCOMPARE(values, std::vector<double>(64, 0));

        QCOMPARE(use_policy_for("opencl:0"), 0);
        QCOMPARE(eigenvalues_of_identity(values), 0);
        QCOMPARE(values, std::vector<double>(64, 1));
        QCOMPARE(splitpoint_last_devices(), "cpu");
        QVERIFY2(QString(splitpoint_last_reason()).startsWith("in place of opencl:0: "),
                 splitpoint_last_reason());
    }

    void a_call_that_cannot_be_divided_says_who_made_it() {
        QCOMPARE(split_with(accelerator_, 0.25), 0);
        QCOMPARE(square(1), "cpu; the explicit split");

        // Even if the other device lacks the routine.
        std::vector<double> values(64);
        QCOMPARE(eigenvalues_of_identity(values), 0);
        QCOMPARE(values, std::vector<double>(64, 1));
        QCOMPARE(splitpoint_last_devices(), "cpu");
    }

    void memory_outlives_the_devices_that_pinned_it() {
        QCOMPARE(split_with(accelerator_, 1), 0);
        auto* const pinned = static_cast<double*>(splitpoint_alloc(sizeof(double) * 64 * 64));
        QCOMPARE(splitpoint_last_reason(), "the memory is pinned");
        QCOMPARE(use_cpu_alone(), 0);
        auto* const ordinary = static_cast<double*>(splitpoint_alloc(sizeof(double) * 64 * 64));
        QVERIFY(QString(splitpoint_last_reason()).contains("ordinary"));

        const QByteArray id = accelerator_.toUtf8();
        const char* const alone = id.constData();
        const double everything = 1;
        QCOMPARE(splitpoint_use_split(1, &alone, &everything), 0);
        std::fill_n(pinned, 64 * 64, 1);
        QCOMPARE(splitpoint_dgemm(SPLITPOINT_ROW_MAJOR, SPLITPOINT_NO_TRANS, SPLITPOINT_NO_TRANS, 64, 64, 64,
                                  1, pinned, 64, pinned, 64, 0, ordinary, 64),
                 0);
        QCOMPARE(ordinary[64 * 64 - 1], 64);
        QCOMPARE(splitpoint_free(pinned), 0);
        QCOMPARE(splitpoint_free(ordinary), 0);
        QCOMPARE(splitpoint_free(nullptr), 0);
        QCOMPARE(splitpoint_free(pinned), -1);
        QCOMPARE(splitpoint_alloc(SIZE_MAX), nullptr);
    }

    void threads_compute_while_the_choice_changes() {
        QCOMPARE(use_cpu_alone(), 0);
        std::atomic<int> right = 0;
        {
            std::vector<std::jthread> threads(4);
            for (std::jthread& thread : threads) {
                thread = std::jthread([&] {
                    for (int order = 50; order < 80; ++order) {
                        void* const memory = splitpoint_alloc(order);
                        right += square(order).contains("; ") && splitpoint_free(memory) == 0 ? 1 : 0;
                    }
                });
            }
            for (const double share : {0.5, 0.0, 1.0}) {
                QCOMPARE(split_with(accelerator_, share), 0);
                QCOMPARE(use_policy_for(accelerator_), 0);
            }
        }
        QCOMPARE(right.load(), 4 * 30);
    }

    void our_front_ends_get_no_fallback() {
        double two = 2;
        double result = 0;
        const offload::Matrix factor{reinterpret_cast<std::byte*>(&two), 1, true};
        const offload::Call call{.shape = {1, 1, 1},
                                 .a = factor,
                                 .b = factor,
                                 .c = {reinterpret_cast<std::byte*>(&result), 1, true}};
        const offload::Likeness large{.size = {64, 64, 64}};
        QCOMPARE(use_policy_for(accelerator_), 0);
        QVERIFY(front_end::takes(kernels::Precision::f64, large));
        QVERIFY(!front_end::takes(kernels::Precision::f32, large));
        QVERIFY(!front_end::takes(call.precision, call.likeness()));
        QCOMPARE(front_end::offer(call).fate, offload::Fate::stayed);
        QCOMPARE(front_end::last_refusal(), "no rule of the policy offloads such a call");
        QCOMPARE(result, 0);

        QCOMPARE(use_cpu_alone(), 0);
        QVERIFY(front_end::takes(call.precision, call.likeness()));
        QCOMPARE(front_end::offer(call).fate, offload::Fate::offloaded);
        QCOMPARE(result, 4);

        terminal_.write("spoiled.db", "no database");
        const QString lack =
            front_end::use_stored_policy(qPrintable(terminal_.folder.filePath("spoiled.db")));
        QVERIFY2(lack.contains("spoiled.db"), qPrintable(lack));
        QVERIFY(!front_end::takes(kernels::Precision::f64, large));
    }
};

SPLITPOINT_SUITE(ChoiceTest)

} // namespace splitpoint::testing

#include "choice_test.moc"
