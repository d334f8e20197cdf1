#include "app/window/plots/export.hpp"
#include "engine/results/charts/describe.hpp"
#include "tests/db/sample_run.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QImage>
#include <QPainter>
#include <QTemporaryDir>
#include <QXmlStreamReader>

using namespace splitpoint;
using namespace splitpoint::plots;

namespace {

Chart sample_chart(const std::string& name = "Sample") {
    Run run = testing::sample_run();
    run.annotation.name = name;
    return describe({&run});
}

QByteArray bytes_of(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QRect painted_part(const QImage& image, QRgb background) {
    QRect part;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            part |= image.pixel(x, y) == background ? QRect() : QRect(x, y, 1, 1);
        }
    }
    return part;
}

} // namespace

class ChartExportTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

private slots:
    void png_has_the_chosen_size_and_resolution() {
        export_chart(sample_chart(), folder_.filePath("a.PNG"), {{640, 320}, 300});
        const QImage image(folder_.filePath("a.PNG"));
        QCOMPARE(image.size(), QSize(2000, 1000));
        QCOMPARE(qRound(image.dotsPerMeterX() * 0.0254), 300);
        QVERIFY(painted_part(image.scaledToWidth(400, Qt::SmoothTransformation), 0xffffffff).width() > 360);
    }

    void svg_is_well_formed_and_keeps_names_as_text() {
        const QString name = "<script>&\"</title>";
        export_chart(sample_chart(name.toStdString() + "\x01"), folder_.filePath("a.svg"));
        QXmlStreamReader reader(bytes_of(folder_.filePath("a.svg")));
        QString text;
        while (!reader.atEnd()) {
            reader.readNext();
            QVERIFY(reader.name() != u"script" && reader.name() != u"image");
            text += reader.text();
        }
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
        for (const QString& wanted :
             {name, QString("Time (ms)"), QString("size 1024"), QString("predicted")}) {
            QVERIFY2(text.contains(wanted), qPrintable(wanted));
        }
    }

    void pdf_is_vectors_and_text() {
        export_chart(sample_chart(), folder_.filePath("a.pdf"));
        const QByteArray pdf = bytes_of(folder_.filePath("a.pdf"));
        QVERIFY(pdf.startsWith("%PDF-") && pdf.contains("/FontFile2") && !pdf.contains("/Subtype /Image"));
    }

    void a_failed_export_leaves_the_file_intact() {
        const QString path = folder_.filePath("kept.png");
        export_chart(sample_chart(), path);
        const QByteArray before = bytes_of(path);
        VERIFY_REFUSED(export_chart(sample_chart(), path, {{10000, 10000}, 1200}), "100 million pixels");
        VERIFY_REFUSED(export_chart(sample_chart(), path, {{10, 10}}), "from 2 cm");
        VERIFY_REFUSED(export_chart(sample_chart(), path + "/b.png"), "kept.png/b.png");
        VERIFY_REFUSED(export_chart(sample_chart(), folder_.filePath("a.gif")), ".png, .pdf or .svg");
        QCOMPARE(bytes_of(path), before);
    }

    void painting_fills_its_target_at_any_resolution() {
        QImage page(1000, 700, QImage::Format_RGB32);
        page.setDotsPerMeterX(11811);
        page.setDotsPerMeterY(11811);
        page.fill(Qt::black);
        QPainter painter(&page);
        paint_chart(sample_chart(), painter, QRectF(100, 100, 800, 400));
        painter.end();
        const QRect part = painted_part(page, 0xff000000);
        QVERIFY(QRect(97, 97, 806, 406).contains(part) && part.contains(QRect(101, 101, 798, 398)));
    }
};

SPLITPOINT_SUITE(ChartExportTest)
#include "export_test.moc"
