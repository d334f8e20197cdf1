#include "app/window/programs/confirmation.hpp"

#include "app/services/exec/tallied.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/results/profile/words.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QVBoxLayout>

namespace splitpoint::programs {
namespace {

/// Nothing in it can hide a part, push one out of sight, or turn the direction of writing.
QString laid_bare(const QString& text) {
    QString shown;
    for (const QChar letter : text) {
        shown += letter.isPrint() && (letter == ' ' || !letter.isSpace())
                     ? QString(letter)
                     : QString("\\u%1").arg(int{letter.unicode()}, 4, 16, QChar('0'));
    }
    return shown.replace(QRegularExpression(" {8,}"), " [many spaces] ");
}

} // namespace

bool agrees_to_run(QWidget* parent, const Run& run, const QString& folder) {
    const QString command = QString::fromStdString(profiles::command_text(exec::profile_in(run)));
    QDialog dialog(parent);
    dialog.setObjectName("confirm-command");
    dialog.setWindowTitle("Run an imported command?");
    auto* text = new QPlainTextEdit(laid_bare(command));
    text->setReadOnly(true);
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("&Run it", QDialogButtonBox::AcceptRole)->setAutoDefault(false);
    buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(&dialog);
    column->addWidget(views::text_label(
        QString(
            "This profile came from a file. Its command, of %1 characters, can do whatever you can. Run it "
            "only if you have read all of it.")
            .arg(command.size())));
    column->addWidget(text);
    column->addWidget(views::text_label("In the folder " + laid_bare(folder), "muted"));
    column->addWidget(buttons);
    dialog.resize(600, 300);
    return dialog.exec() == QDialog::Accepted;
}

} // namespace splitpoint::programs
