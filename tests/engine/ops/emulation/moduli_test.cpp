#include "kernels/api/emulation.hpp"
#include "kernels/api/moduli.hpp"
#include "tests/support/suite.hpp"

#include <numeric>

namespace splitpoint::kernels {

class ModuliTest : public QObject {
    Q_OBJECT

private slots:
    void they_are_pairwise_coprime_bytes_with_a_product_under_126_bits() {
        for (const Precision precision : {Precision::f64, Precision::c128}) {
            const std::span<const int> moduli = moduli_of(precision);
            double bits = 0;
            for (std::size_t index = 0; index < moduli.size(); ++index) {
                QVERIFY(moduli[index] <= 256);
                for (const int earlier : moduli.first(index)) {
                    QCOMPARE(std::gcd(earlier, moduli[index]), 1);
                    QVERIFY(earlier > moduli[index]);
                }
                bits += std::log2(moduli[index]);
            }
            QVERIFY(bits < 126);
        }
    }

    void each_complex_one_is_odd_and_has_a_root_of_minus_one() {
        for (const int modulus : moduli_of(Precision::c128)) {
            int root = 1;
            while (root < modulus && (root * root + 1) % modulus != 0) {
                ++root;
            }
            QVERIFY(root < modulus && modulus % 2 == 1);
        }
    }

    void the_longest_rounded_lines_fit_in_a_word_and_do_not_wrap() {
        for (const Precision precision : {Precision::f64, Precision::c128}) {
            double product = 1;
            int count = 0;
            for (const int modulus : moduli_of(precision)) {
                product *= modulus;
                if (++count >= fewest_moduli) {
                    const double rounding = std::sqrt(most_emulated_depth * element_parts(precision)) / 2;
                    const double norm = radius_of(precision, count) + rounding;
                    QVERIFY(norm > 2 * rounding && norm < 0x1p63 && norm * norm < 0.495 * product);
                }
            }
        }
    }

    void more_digits_never_take_fewer() {
        for (const Precision precision : {Precision::f64, Precision::c128}) {
            for (const std::int64_t depth : {1, 100, 4096, 65536}) {
                int before = fewest_moduli;
                for (double accuracy = 0.1; accuracy > 1e-16; accuracy /= 10) {
                    const int usual = usual_moduli(precision, depth, accuracy);
                    const int most = most_moduli(precision, depth, accuracy);
                    QVERIFY(before <= usual && usual <= most && most <= std::ssize(moduli_of(precision)));
                    before = usual;
                }
            }
        }
    }
};

SPLITPOINT_SUITE(ModuliTest)

} // namespace splitpoint::kernels

#include "moduli_test.moc"
