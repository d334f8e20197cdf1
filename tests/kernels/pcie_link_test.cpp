#include "kernels/opencl/pcie_link.hpp"

#include "tests/support/suite.hpp"

#include <QTemporaryDir>

#include <fstream>

using splitpoint::kernels::opencl::pcie_link;

class PcieLinkTest : public QObject {
    Q_OBJECT

    static void add_port(const std::filesystem::path& folder, const char* speed, int width) {
        create_directories(folder);
        std::ofstream(folder / "max_link_speed") << speed << '\n';
        std::ofstream(folder / "current_link_width") << width << '\n';
    }

private slots:
    void the_weakest_part_of_the_way_counts() {
        const QTemporaryDir sysfs;
        const std::filesystem::path slot = sysfs.filePath("slot").toStdString();
        QCOMPARE(pcie_link(slot), "");
        add_port(slot / "card", "32.0 GT/s PCIe", 16);
        QCOMPARE(pcie_link(slot / "card"), "PCIe 5.0 x16");
        add_port(slot, "8.0 GT/s PCIe", 4);
        QCOMPARE(pcie_link(slot / "card"), "PCIe 3.0 x4");
        add_port(slot, "2.5 GT/s", 1);
        QCOMPARE(pcie_link(slot / "card"), "PCIe 1.0 x1");
        add_port(slot, "Unknown", 0);
        QCOMPARE(pcie_link(slot), "");
    }
};

SPLITPOINT_SUITE(PcieLinkTest)
#include "pcie_link_test.moc"
