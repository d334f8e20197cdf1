#include "engine/core/plan/workloads/gemm.hpp"
#include "tests/engine/ops/emulation/properties.hpp"

#include <QTest>

namespace splitpoint::testing {
namespace {

struct Element {
    double value; ///< From -1 to 1, with all its digits random.
    bool of_a;
    std::int64_t line;
    std::int64_t position;
    std::int64_t depth;
    Dice& dice;

    /// From 0 to 1, and the same for all of a line.
    double of_line() const { return std::fmod(0.618 * (line + (of_a ? 1 : 7)), 1); }
    double along() const { return static_cast<double>(position) / depth; }
    double shifted(double exponent) const { return std::ldexp(value, static_cast<int>(exponent)); }
};

enum class Fate { emulated, native, either };

struct OperandKind {
    const char* name;
    Fate fate; ///< At the default accuracy.
    double (*make)(const Element&);
};

const std::vector<OperandKind> every_kind{
    {"uniform", Fate::emulated, [](const Element& each) { return each.value; }},
    {"positive", Fate::emulated, [](const Element& each) { return std::abs(each.value); }},
    {"lines far apart", Fate::emulated,
     [](const Element& each) { return each.shifted(940 * each.of_line() - 470); }},
    {"zero lines", Fate::emulated, [](const Element& each) { return each.line % 3 == 0 ? 0 : each.value; }},
    {"zeros", Fate::emulated, [](const Element& each) { return each.of_a ? -0.0 : each.value; }},
    {"exponents a little spread", Fate::emulated,
     [](const Element& each) { return each.shifted(each.dice.between(0, 2)); }},
    {"exponents spread", Fate::either,
     [](const Element& each) { return each.shifted(each.dice.between(-8, 8)); }},
    {"exponents widely spread", Fate::either,
     [](const Element& each) { return each.shifted(each.dice.between(-200, 200)); }},
    {"one outlier in each row", Fate::either,
     [](const Element& each) {
         return each.shifted(each.position > 0 ? 0 : each.of_a ? 30 * each.of_line() : -30);
     }},
    {"graded alike", Fate::either, [](const Element& each) { return each.shifted(-60 * each.along()); }},
    {"graded a little against each other", Fate::either,
     [](const Element& each) { return each.shifted((each.of_a ? 8 : -8) * each.along()); }},
    {"graded against each other", Fate::native,
     [](const Element& each) { return each.shifted((each.of_a ? 80 : -80) * each.along()); }},
    {"cancelling", Fate::emulated,
     [](const Element& each) { return (each.of_a && each.position % 2 == 1 ? -1 : 1) + each.shifted(-30); }},
    {"sparse", Fate::either,
     [](const Element& each) { return each.dice.between(0, 9) == 0 ? each.value : 0; }},
    {"triangular", Fate::either,
     [](const Element& each) { return (each.position <= each.line) == each.of_a ? each.value : 0; }},
    {"identity", Fate::either,
     [](const Element& each) { return each.of_a                    ? each.value
                                      : each.position == each.line ? 1
                                                                   : 0; }},
    {"some subnormals", Fate::emulated,
     [](const Element& each) { return each.shifted(each.position % 8 == 3 ? -1040 : 0); }},
    {"only subnormals", Fate::native,
     [](const Element& each) { return each.shifted(each.of_a ? -1040 : 400); }},
    {"results near underflow", Fate::emulated, [](const Element& each) { return each.shifted(-478); }},
    {"results near overflow", Fate::emulated, [](const Element& each) { return each.shifted(475); }},
    {"huge", Fate::native, [](const Element& each) { return each.shifted(each.of_a ? 1000 : -100); }},
};

/// Small numbers have as many digits as large ones.
double full_mantissa(Dice& dice) {
    return std::ldexp(static_cast<double>(dice.between(-(INT64_C(1) << 62), INT64_C(1) << 62)), -62);
}

Emulated emulated_in(const DeviceWork& work) {
    return work.emulated.value_or(Emulated{});
}

QByteArray in_roundoffs(double error, int round) {
    return QString("%1 roundoffs in round %2").arg(error / roundoff).arg(round).toUtf8();
}

} // namespace

std::vector<QString> operand_kinds() {
    std::vector<QString> names(every_kind.size());
    std::ranges::transform(every_kind, names.begin(), &OperandKind::name);
    return names;
}

void check_accuracy(execute::Machine& machine, const QString& name, int rounds) {
    const auto kind =
        std::ranges::find_if(every_kind, [&](const OperandKind& each) { return name == each.name; });
    Dice dice(kind - every_kind.begin());
    for (int round = 0; round < rounds; ++round) {
        const Shape shape{dice.between(1, 40), dice.between(1, 40), dice.between(40, 300)};
        Specimen specimen(any_plan(dice, shape), machine,
                          [&](Operand operand, std::int64_t line, std::int64_t position) {
                              return kind->make({full_mantissa(dice), operand == Operand::a, line, position,
                                                 shape.k, dice});
                          });
        specimen.run_natively();
        const double native_error = std::max(few_roundoffs, specimen.error());
        const std::int64_t side = dice.one_of({16, 64});
        const Emulated by_default = emulated_in(specimen.run(specimen.tiles(side)));
        QVERIFY2(specimen.error() <= native_error, in_roundoffs(specimen.error(), round));
        QCOMPARE(by_default.fraction + by_default.declined, 1.0);
        if (kind->fate != Fate::either) {
            QCOMPARE(by_default.fraction, kind->fate == Fate::emulated ? 1.0 : 0.0);
        }

        const double accuracy = std::pow(10.0, -2 - 11 * dice.fraction());
        const Emulated as_asked = emulated_in(specimen.run(specimen.tiles(side, accuracy)));
        QVERIFY2(specimen.error() <= accuracy, in_roundoffs(specimen.error(), round));
        if (kind->fate == Fate::emulated) {
            QCOMPARE(as_asked.fraction, 1.0);
            QVERIFY(as_asked.moduli <= by_default.moduli);
        }
    }
}

void check_integers_are_exact(execute::Machine& machine, int rounds) {
    Dice dice(101);
    for (int round = 0; round < rounds; ++round) {
        const auto length = [&](int longest) { return dice.between(1, dice.one_of({3, longest, longest})); };
        Plan plan = any_plan(dice, {length(70), length(70), length(260)});
        // C's own random numbers would be rounded as they are added.
        plan.options.erase(kinds::beta.is(0).first);
        const std::int64_t largest = std::int64_t{1} << dice.between(0, 20);
        const bool is_sparse = dice.flip();
        Specimen specimen(plan, machine, [&](Operand, std::int64_t, std::int64_t) {
            return is_sparse && dice.between(0, 9) > 0 ? 0
                                                       : static_cast<double>(dice.between(-largest, largest));
        });
        const Emulated emulated = emulated_in(specimen.run(specimen.tiles(dice.one_of({16, 128}))));
        QCOMPARE(emulated.fraction, 1.0);
        QVERIFY2(specimen.error() == 0, in_roundoffs(specimen.error(), round));
        // 20 bits twice, and 10 for the sum, take no more than this.
        QVERIFY(emulated.moduli <= 8);
    }
}

void check_only_tiles_with_nan_or_infinity_are_native(execute::Machine& machine, int rounds) {
    Dice dice(102);
    for (int round = 0; round < rounds; ++round) {
        const Shape shape{64, 32, dice.between(40, 140)};
        const Operand spoilt = round % 2 == 0 ? Operand::a : Operand::b;
        const std::pair place{dice.between(0, 31), dice.between(0, shape.k - 1)};
        const double value = dice.one_of<double>({NAN, INFINITY, -INFINITY});
        Specimen specimen(any_plan(dice, shape), machine,
                          [&](Operand operand, std::int64_t line, std::int64_t position) {
                              const double usual = line == 5 ? 0 : full_mantissa(dice);
                              return operand == spoilt && std::pair(line, position) == place ? value : usual;
                          });
        // Complex libraries differ in what they make of an infinity, even from one size to another.
        const auto spoilt_line = [&] {
            QStringList elements;
            for (std::int64_t other = 0; other < 32 && !is_complex(specimen.call().precision); ++other) {
                const Number element =
                    spoilt == Operand::a ? specimen.at(place.first, other) : specimen.at(other, place.first);
                elements << QString::number(element.real());
            }
            return elements;
        };
        specimen.run_natively();
        const QStringList native = spoilt_line();
        QCOMPARE(emulated_in(specimen.run(specimen.tiles(16))).declined, spoilt == Operand::a ? 0.25 : 0.5);
        QVERIFY2(specimen.error() <= few_roundoffs, in_roundoffs(specimen.error(), round));
        QCOMPARE(spoilt_line(), native);
    }
}

void check_long_lines(execute::Machine& machine) {
    for (const Precision precision : {Precision::f64, Precision::c128}) {
        // A line that is scaled to its radius keeps its first element's lowest bit, and so the others'
        // residues.
        const auto extreme = [](Operand operand, std::int64_t line, std::int64_t position) {
            return position == 0 ? 1 : (operand == Operand::a ? -1.0 : -128.0) + static_cast<double>(line);
        };
        Specimen longest({.precision = precision, .sizes = {{2, 2, kernels::most_emulated_depth}}}, machine,
                         extreme);
        QCOMPARE(emulated_in(longest.run(longest.tiles(16))).fraction, 1.0);
        QCOMPARE(longest.error(), 0.0);

        Specimen cut({.precision = precision, .sizes = {{2, 1, 140'001}}}, machine);
        Recipe recipe = cut.tiles(1);
        recipe.tiling.resident = is_complex(precision);
        QCOMPARE(emulated_in(cut.run(recipe)).fraction, 1.0);
        QVERIFY2(cut.error() <= few_roundoffs, in_roundoffs(cut.error(), 0));
    }
}

} // namespace splitpoint::testing
