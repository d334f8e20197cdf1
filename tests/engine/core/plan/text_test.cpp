#include "engine/core/plan/command_line.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QProcess>
#include <QTemporaryFile>

#include <random>

using namespace splitpoint;

class TextTest : public QObject {
    Q_OBJECT

    static std::string sizes_in_file(const QByteArray& content) {
        QTemporaryFile file;
        file.open();
        file.write(content);
        file.flush();
        return spell_sizes(parse_sizes("@" + file.fileName().toStdString()));
    }

    template <class Enum>
    static std::string words_of() {
        std::string words;
        for (const Enum value : all_values<Enum>()) {
            words += parse_name<Enum>(name_of(value)) == value ? std::string(name_of(value)) + " " : "? ";
        }
        return words;
    }

private slots:
    void names_are_those_of_the_interface() {
        QCOMPARE(words_of<Strategy>(),
                 "static dynamic plain cublasxt cublas cusolver openblas lapack cublas-emulated ");
        QCOMPARE(words_of<PointStatus>(), "ok wrong failed skipped imported ");
        QCOMPARE(words_of<RunStatus>(), "running done stopped interrupted failed ");
        QCOMPARE(name_of(Strategy::cublasxt), "cublasxt");
        QCOMPARE(name_of(Precision::bf16), "bf16");
        QCOMPARE(name_of(MemoryMode::resident), "resident");
        QCOMPARE(name_of(Activity::download), "download");
        QCOMPARE(parse_name<Precision>(" F32"), Precision::f32);
        VERIFY_REFUSED(parse_name<Precision>("f8"), "unknown precision 'f8'; choose from f64, f32");
    }

    void sizes() {
        QVERIFY(parse_shape("4096x1024x512") == (Shape{4096, 1024, 512}));
        QVERIFY(parse_shape(" 3 × 4 X 5 ") == (Shape{3, 4, 5}));
        QCOMPARE(parse_sizes("1020:1029").size(), 10U);
        QCOMPARE(spell_sizes(parse_sizes("512:1600:512, 7,512,")), "512,1024,1536,7");
        QCOMPARE(spell_sizes(parse_sizes("2x3x4,512:4096:512,1:4")), "2x3x4,512:4096:512,1:4");
        for (const char* size : {"0", "-5", "8x0x8", "2147483648", "99999999999999999999999"}) {
            VERIFY_REFUSED(parse_sizes(size), "a size must be a whole number from 1 to 2147483647");
        }
        for (const char* size : {"big", "1.5", "8x", "8x8x8x8", "1:2:3:4", "1:", "1 024", "1e3"}) {
            VERIFY_REFUSED(parse_sizes(size), "is not a size");
        }
        VERIFY_REFUSED(parse_sizes("1,024"), "thousands separators");
        VERIFY_REFUSED(parse_sizes("9:1"), "backwards");
        VERIFY_REFUSED(parse_sizes("1:9:0"), "step");
        VERIFY_REFUSED(parse_sizes("1:1000000000"), "1000000000 sizes; the limit is 10000");
        VERIFY_REFUSED(parse_sizes("1:9000,10001:19000"), "limit of 10000");
    }

    void size_files_read_as_users_save_them() {
        for (const char* content :
             {"512\n8x4x2\n", "\xEF\xBB\xBF# BERT, large\r\n512 # why\r\n\r\n8 X 4 x 2", "512\r8x4x2\r",
              "\"512\";;\n;;\n\"8x4x2\";;\n", "512, 8x4x2", "512\t\n\t8x4x2\n512\n"}) {
            QCOMPARE(sizes_in_file(content), "512,8x4x2");
        }
        VERIFY_REFUSED(sizes_in_file("512\n\nlarge\n"), "line 3: 'large' is not a size");
        VERIFY_REFUSED(sizes_in_file("8,4,2\n"), "may be three sizes or one");
        VERIFY_REFUSED(sizes_in_file("# nothing\n"), "lists no sizes");
        VERIFY_REFUSED(sizes_in_file(QByteArray("\xFF\xFE\x35\0", 4)), "not UTF-8");
        VERIFY_REFUSED(sizes_in_file(QByteArray(5 << 20, '\n')), "limit of 4 MiB");
        VERIFY_REFUSED(parse_sizes("@no-such-file"), "No such file");
        VERIFY_REFUSED(parse_sizes("@."), "Is a directory");
    }

    void shares() {
        QVERIFY(parse_share_list("0.75,75%, 12/16,75 %") == std::vector<Shares>(4, {0.75}));
        QVERIFY(parse_share("33.3%") == 0.333);
        QVERIFY(parse_shares("0.1:60%:3/10") == (Shares{0.1, 0.6, 0.3}));
        QCOMPARE(spell_shares(parse_share_list("-0")), "0");
        for (const char* share : {"17/16", "101%", "-0.1", "75", "inf"}) {
            VERIFY_REFUSED(parse_share(share), "not between 0 and 1");
        }
        for (const char* share : {"", "nan", "1/0", "0/0", "half", "1/2/3", "%", "0,5"}) {
            VERIFY_REFUSED(parse_share(share), "is not a share");
        }
    }

    void bytes_and_devices() {
        QCOMPARE(parse_bytes("4GiB"), 4LL << 30);
        QCOMPARE(parse_bytes("512m"), 512LL << 20);
        QCOMPARE(parse_bytes("1.5 GB"), 1'500'000'000);
        for (const char* amount : {"", "GiB", "-1", "4 gallons", "1,5GB", "99999999999TiB", "0.1"}) {
            VERIFY_REFUSED(parse_bytes(amount), "not an amount of memory");
        }
        QVERIFY(parse_devices("CPU, Cuda:01") == (std::vector<std::string>{"cpu", "cuda:1"}));
        for (const char* device : {"gpu", "cuda:", "cuda:-1", ":0"}) {
            VERIFY_REFUSED(parse_devices(device), "unknown device");
        }
    }

    void spelling_is_exact() {
        std::mt19937_64 random(7);
        for (int round = 0; round < 300; ++round) {
            const std::vector<Shares> shares{{std::generate_canonical<double, 53>(random)}, {1e-7, 1.0 / 3}};
            QVERIFY(parse_share_list(spell_shares(shares)) == shares);
            const auto bytes = static_cast<std::int64_t>((random() % 5000) << (random() % 50));
            QCOMPARE(parse_bytes(spell_bytes(bytes)), bytes);
            std::vector<Shape> sizes;
            for (std::int64_t size = 1; sizes.size() < 20; size += random() % 4 == 0 ? 2 : 1) {
                sizes.push_back({size, size, random() % 9 == 0 ? 99 : size});
            }
            QVERIFY(parse_sizes(spell_sizes(sizes)) == sizes);
        }
    }

    void figures_for_people() {
        QCOMPARE(format_share(0.0625), "6.25%");
        QCOMPARE(format_share(1), "100%");
        QCOMPARE(format_share(0.999999), "99.99%");
        QCOMPARE(format_shares({0.1, 0.6, 0.3}), "10%:60%:30%");
        QCOMPARE(format_seconds(0.00044), "440 µs");
        QCOMPARE(format_seconds(0.99996), "1.00 s");
        QCOMPARE(format_duration(125), "2 min 05 s");
        QCOMPARE(format_bytes(3LL << 29), "1.5 GiB");
        QCOMPARE(format_gflops(48600), "48.6 TFLOP/s");
        QCOMPARE(format_bandwidth(45e9), "45.0 GB/s");
        QCOMPARE(
            format_setting({.strategy = Strategy::dynamic, .chunks = 64, .order = LaunchOrder::reversed}),
            "dynamic, 64 chunks, reversed");
        QCOMPARE(printable("a\033[2J\n\u009Bµ"), "a [2J  µ");
    }

    void a_shell_reads_the_command_back() {
        const Plan plan{.name = "it's $(id) `x` \"*\" !\n",
                        .sizes = parse_sizes("64,8x4x2"),
                        .options = {kinds::alpha.is(-2)}};
        QCOMPARE(command_line({.sizes = plan.sizes}), "splitpoint-cli run --sizes 64,8x4x2");
        QProcess shell;
        shell.start("sh", {"-c", QString::fromStdString("printf '%s|' " + command_line(plan))});
        QVERIFY(shell.waitForFinished());
        QCOMPARE(shell.readAll().toStdString(),
                 "splitpoint-cli|run|--sizes|64,8x4x2|--alpha=-2|--name|" + plan.name + "|");
    }
};

SPLITPOINT_SUITE(TextTest)
#include "text_test.moc"
