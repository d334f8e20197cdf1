#include "app/services/exec/shared_board.hpp"
#include "app/services/exec/summary.hpp"
#include "engine/library/offloader.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/gpu/reference.hpp"
#include "tests/support/gpu/simulated_gpu.hpp"
#include "tests/support/suite.hpp"

#include <thread>

using namespace splitpoint;
using offload::Fate;

class OffloaderTest : public QObject {
    Q_OBJECT

    /// What stands in for the program's BLAS.
    struct OwnBlas {
        std::int64_t elements = 0; ///< Of C, in the latest call.
        int delay_ms = 0;
    };

    /// Small integers, so that every division of the work gives the same bits.
    struct Product {
        Product(const kernels::Gemm& gemm, testing::Dice& dice) {
            const auto fill = [&](std::vector<double>& values, std::int64_t rows, std::int64_t columns,
                                  bool turned) {
                const std::int64_t stride = (turned ? rows : columns) + dice.between(0, 5);
                values.resize((turned ? columns : rows) * stride);
                std::ranges::generate(values, [&] { return dice.between(-9, 9); });
                return kernels::HostMatrix{reinterpret_cast<std::byte*>(values.data()), stride};
            };
            const kernels::HostOperands host{fill(a, gemm.m, gemm.k, gemm.transpose_a),
                                             fill(b, gemm.k, gemm.n, gemm.transpose_b),
                                             fill(c, gemm.m, gemm.n, false)};
            const auto by_rows = [](const kernels::HostMatrix& matrix) {
                return offload::Matrix{matrix.data, matrix.stride, true};
            };
            const auto op_of = [](bool turned) {
                return turned ? offload::Op::transpose : offload::Op::none;
            };
            call = {.shape = {gemm.m, gemm.n, gemm.k},
                    .a = by_rows(host.a),
                    .b = by_rows(host.b),
                    .c = by_rows(host.c),
                    .alpha = gemm.alpha,
                    .beta = gemm.beta,
                    .op_a = op_of(gemm.transpose_a),
                    .op_b = op_of(gemm.transpose_b)};
            expected = c;
            testing::reference_gemm(
                gemm, {host.a, host.b, {reinterpret_cast<std::byte*>(expected.data()), host.c.stride}});
            for (std::int64_t row = 0; gemm.beta == 0 && row < gemm.m; ++row) {
                std::fill_n(c.begin() + row * host.c.stride, gemm.n, qQNaN());
            }
        }

        offload::Call call;
        std::vector<double> a, b, c, expected;
    };

    struct Guest {
        explicit Guest(const Shares& shares, std::int64_t cap_bytes = 0,
                       std::optional<double> emulation = {}) {
            std::vector<std::string> devices{"cpu", "cuda:0", "cuda:1"};
            devices.resize(shares.size());
            exec::post_policy(exec::forced_policy(devices, shares, emulation), board->orders);
            board->orders.device_memory_bytes = cap_bytes;
        }

        Fate multiply(Product& product) {
            product.call.blas = {&blas,
                                 [](void* own, const kernels::Gemm& gemm, const kernels::HostOperands& host) {
                                     static_cast<OwnBlas*>(own)->elements = gemm.m * gemm.n;
                                     std::this_thread::sleep_for(
                                         std::chrono::milliseconds(static_cast<OwnBlas*>(own)->delay_ms));
                                     testing::reference_gemm(gemm, host);
                                 }};
            return offloader
                .perform(*board->orders.rule_for(Precision::f64, product.call.likeness()), product.call)
                .fate;
        }

        OwnBlas blas;
        std::array<testing::GpuState, 2> gpus;
        std::unique_ptr<offload::Board> board = std::make_unique<offload::Board>();
        offload::Offloader offloader{*board, [this](const auto& wanted) { return open(wanted); }};

        std::vector<kernels::Device> open(const std::vector<offload::BoardDevice>& wanted) {
            std::vector<kernels::Device> devices;
            for (const offload::BoardDevice& device : wanted) {
                const std::string id = device.id.data();
                devices.push_back(testing::make_simulated_gpu(id, gpus.at(id.back() - '0')));
            }
            return devices;
        }
    };

private slots:
    /// First, since the CPU's topology is read only once.
    void the_programs_environment_is_not_written_to() {
        static std::string entry = "HWLOC_PLUGINS_PATH=/the/programs/own";
        QCOMPARE(putenv(entry.data()), 0);
        const void* before = std::getenv("HWLOC_PLUGINS_PATH");
        testing::Dice dice(6);
        Product product({.m = 8, .n = 8, .k = 8}, dice);
        QCOMPARE(Guest({0, 1}).multiply(product), Fate::offloaded);
        QVERIFY(std::getenv("HWLOC_PLUGINS_PATH") == before); // setenv would have made a copy.
    }

    void any_product_equals_the_reference() {
        testing::Dice dice(1);
        for (const auto& [shares, cap] :
             {std::pair{Shares{0, 1}, 0}, {{0.4, 0.6}, 65'536}, {{0.1, 0.5, 0.4}, 0}}) {
            Guest guest(shares, cap);
            for (int trial = 0; trial < 25; ++trial) {
                Product product({Precision::f64, dice.between(1, 120), dice.between(1, 120),
                                 dice.between(1, 90), dice.flip(), dice.flip(), dice.one_of({1.0, -2.0}),
                                 dice.one_of({0.0, 1.0, -0.5})},
                                dice);
                QCOMPARE(guest.multiply(product), Fate::offloaded);
                QVERIFY(product.c == product.expected);
            }
            QVERIFY(cap == 0 || guest.gpus[0].peak_bytes <= cap);
        }
    }

    void a_device_is_calibrated_once_for_many_sizes() {
        testing::Dice dice(2);
        Guest guest({0, 1});
        constexpr std::int64_t plenty = 1'000'000;
        std::vector<std::int64_t> commands;
        for (const std::int64_t side : {70, 50, 90}) {
            guest.gpus[0].commands_until_failure = plenty;
            Product product({Precision::f64, side, side, side}, dice);
            QCOMPARE(guest.multiply(product), Fate::offloaded);
            commands.push_back(plenty - guest.gpus[0].commands_until_failure);
        }
        QVERIFY(commands[1] > 0 && 2 * std::max(commands[1], commands[2]) < commands[0]);
    }

    void a_failure_half_way_leaves_c_as_it_was() {
        testing::Dice dice(3);
        const kernels::Gemm gemm{.m = 150, .n = 150, .k = 40, .beta = 2};
        for (const int commands : {0, 4, 9}) {
            Guest guest({0.3, 0.7}, 65'536);
            Product first(gemm, dice);
            QCOMPARE(guest.multiply(first), Fate::offloaded);
            Product second(gemm, dice);
            const std::vector<double> before = second.c;
            guest.gpus[0].commands_until_failure = commands;
            QCOMPARE(guest.multiply(second), Fate::device_failed);
            QVERIFY(second.c == before);
            QVERIFY(QString(guest.board->failure.text.data())
                        .startsWith("cuda:0: the GPU has fallen off the bus"));
            QCOMPARE(guest.gpus[0].allocated_bytes.load(), 0);
        }
    }

    void a_device_that_computes_wrongly_is_given_nothing() {
        testing::Dice dice(4);
        Guest guest({0, 1});
        guest.gpus[0].drops_downloads = true;
        Product product({.m = 30, .n = 30, .k = 30, .beta = 1}, dice);
        const std::vector<double> before = product.c;
        QCOMPARE(guest.multiply(product), Fate::device_failed);
        QVERIFY(product.c == before);
        QVERIFY(QString(guest.board->failure.text.data()).startsWith("cuda:0 computes wrongly"));
    }

    void accelerators_emulate_only_when_asked_and_able() {
        testing::Dice dice(8);
        for (const auto& [asked, able] : {std::pair{false, true}, {true, true}, {true, false}}) {
            Guest guest({0.5, 0.5}, 0, asked ? std::optional(0.0) : std::nullopt);
            guest.gpus[0].has_integer_units = able;
            Product product({.m = 48, .n = 32, .k = 40, .beta = 2}, dice);
            QCOMPARE(guest.multiply(product), Fate::offloaded);
            QVERIFY(product.c == product.expected);
            QCOMPARE(guest.gpus[0].conversions > 0, asked && able);
            const exec::Summary summary = exec::summary_of(*guest.board, {});
            QCOMPARE(summary.emulated.flops, asked && able ? 48.0 * 32 * 40 : 0);
            QCOMPARE(std::ranges::count(summary.warnings, "no-emulation", &Warning::code), able ? 0 : 1);
        }
    }

    void emulation_is_checked_before_its_first_use() {
        testing::Dice dice(9);
        Guest guest({0, 1}, 0, 1e-8);
        guest.gpus[0].drops_downloads = true;
        Product product({.m = 30, .n = 30, .k = 30}, dice);
        QCOMPARE(guest.multiply(product), Fate::device_failed);
        QVERIFY(guest.gpus[0].conversions > 0);
        QVERIFY(QString(guest.board->failure.text.data()).startsWith("cuda:0 computes wrongly"));
    }

    void the_kernel_for_large_products_is_checked_before_its_first_use() {
        testing::Dice dice(7);
        for (const bool wrong : {false, true}) {
            Guest guest({0, 1});
            guest.gpus[0].least_large_product = std::int64_t{100} * 100 * 100;
            guest.gpus[0].large_is_wrong = wrong;
            Product small({.m = 70, .n = 70, .k = 70}, dice);
            QCOMPARE(guest.multiply(small), Fate::offloaded);
            Product large({.m = 120, .n = 120, .k = 120}, dice);
            QCOMPARE(guest.multiply(large), wrong ? Fate::device_failed : Fate::offloaded);
            QCOMPARE(QString(guest.board->failure.text.data()).startsWith("cuda:0 computes wrongly"), wrong);
        }
    }

    void a_slow_blas_loses_its_share_unless_that_is_fixed() {
        testing::Dice dice(5);
        constexpr std::int64_t half_of_c = 8192;
        for (const bool fixed : {false, true}) {
            Guest guest({0.5, 0.5});
            guest.board->orders.fixed_shares = fixed;
            guest.blas.delay_ms = fixed ? 20 : 400;
            for (int call = 0; call < 2; ++call) {
                guest.blas.elements = 0;
                Product product({.m = 128, .n = 128, .k = 8}, dice);
                QCOMPARE(guest.multiply(product), Fate::offloaded);
                QVERIFY(product.c == product.expected);
                QCOMPARE(guest.blas.elements == half_of_c, fixed || call == 0);
                QVERIFY(guest.blas.elements <= half_of_c);
            }
        }
    }
};

SPLITPOINT_SUITE(OffloaderTest)
#include "offloader_test.moc"
