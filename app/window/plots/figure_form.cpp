#include "app/window/plots/figure_form.hpp"

#include "app/window/plots/fields.hpp"
#include "app/window/plots/page.hpp"
#include "engine/results/charts/hiding.hpp"
#include "engine/results/charts/share_axis.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QListWidget>
#include <QTabWidget>

namespace splitpoint::plots {
namespace {

constexpr std::array text_members{&Figure::title, &Figure::subtitle, &Figure::x_label, &Figure::y_label};
constexpr std::array limit_names{"the start of the x axis", "the end of the x axis",
                                 "the start of the y axis", "the end of the y axis"};

} // namespace

FigureForm::FigureForm(const Chart& chart, QTabWidget& tabs) : QObject(&tabs), chart_(chart) {
    tabs.addTab(make_texts(), "&Text");
    tabs.addTab(make_axes(), "&Axes");
    tabs.addTab(make_curves(), "C&urves");
    connect(this, &FigureForm::changed, this, &FigureForm::show_defaults);
}

QWidget* FigureForm::make_texts() {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    for (std::size_t index = 0; const QString title : {"Title", "Subtitle", "X label", "Y label"}) {
        const QString name = title.toLower().replace(' ', '-');
        TextField& field = texts_.at(index++);
        field = {figure_field<QCheckBox>("has-" + name, title), figure_field<QLineEdit>(name, title)};
        field.shown->setText(title);
        field.text->setMaxLength(1000);
        field.text->setClearButtonEnabled(true);
        form->addRow(field.shown, field.text);
        connect(field.shown, &QCheckBox::clicked, this, &FigureForm::changed);
        connect(field.text, &QLineEdit::textEdited, this, [this, box = field.shown] {
            box->setChecked(true);
            emit changed();
        });
    }
    notes_ = figure_field<QCheckBox>("notes", "Notes on points");
    notes_->setText("Notes on points");
    notes_->setEnabled(!chart_.notes.empty());
    connect(notes_, &QCheckBox::clicked, this, &FigureForm::changed);
    form->addRow(notes_);
    form->addRow(
        hint_label("An empty field keeps the text that it shows in grey. Untick a text to leave it out."));
    return page;
}

QWidget* FigureForm::make_axes() {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    for (std::size_t index = 0; const char* name : {"x-from", "x-to", "y-from", "y-to"}) {
        limits_.at(index) = figure_field<QLineEdit>(name, limit_names.at(index));
        connect(limits_.at(index++), &QLineEdit::textEdited, this, &FigureForm::changed);
    }
    form->addRow("X from", in_a_row({limits_[0], new QLabel("to"), limits_[1]}));
    form->addRow("Y from", in_a_row({limits_[2], new QLabel("to"), limits_[3]}));
    form->addRow(
        hint_label("In the unit of the axis, with shares in percent. An empty field fits the data."));
    share_labels_ = figure_field<QComboBox>("shares", "Shares");
    share_labels_->addItems({"Percent: 75%", "Sixteenths: 12/16"});
    share_axis_ = figure_field<QComboBox>("share-axis", "Share axis");
    share_axis_->addItems({"As suits the points", "Even", "Last percent stretched"});
    form->addRow("&Shares", share_labels_);
    form->addRow("Share a&xis", share_axis_);
    for (QComboBox* box : {share_labels_, share_axis_}) {
        box->setEnabled(shows_shares(chart_.x) || shows_shares(chart_.y));
        connect(box, &QComboBox::activated, this, &FigureForm::changed);
    }
    return page;
}

QWidget* FigureForm::make_curves() {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    legend_ = figure_field<QComboBox>("legend", "Legend");
    legend_->addItems({"Where it fits best", "On the right", "On top", "Inside the plot", "None"});
    connect(legend_, &QComboBox::activated, this, &FigureForm::changed);
    curves_ = figure_field<QListWidget>("curves", "Curves");
    const std::vector<std::string> curves = curve_labels(chart_);
    for (const LegendEntry& entry : chart_.legend) {
        auto* item = new QListWidgetItem(curves_);
        item->setFlags(item->flags() | Qt::ItemIsEditable);
        if (std::ranges::count(curves, entry.label) > 0) {
            item->setCheckState(Qt::Checked);
        }
    }
    connect(curves_, &QListWidget::itemChanged, this, &FigureForm::changed);
    form->addRow("&Legend", legend_);
    form->addRow(curves_);
    form->addRow(hint_label("Untick a curve to leave it out. Double-click its name to change that."));
    return page;
}

void FigureForm::set_figure(const Figure& figure) {
    for (std::size_t index = 0; const auto member : text_members) {
        const TextField& field = texts_.at(index++);
        field.shown->setChecked(figure.*member != "");
        field.text->setText(QString::fromStdString((figure.*member).value_or("")));
    }
    for (std::size_t index = 0; const Limits& limits : {figure.x, figure.y}) {
        // As many digits as it takes to tell the ends apart well.
        const double high = limits.high.value_or(1);
        const double closeness = std::abs(high) / std::max(std::abs(high - limits.low.value_or(0)), 1e-300);
        const int digits = 5 + static_cast<int>(std::clamp(std::log10(closeness), 0.0, 8.0));
        for (const std::optional<double>& limit : {limits.low, limits.high}) {
            limits_.at(index++)->setText(limit ? field_number(*limit, digits) : QString());
        }
    }
    share_labels_->setCurrentIndex(figure.sixteenths ? 1 : 0);
    share_axis_->setCurrentIndex(static_cast<int>(figure.share_axis));
    legend_->setCurrentIndex(static_cast<int>(figure.legend));
    notes_->setChecked(figure.notes);
    const QSignalBlocker quiet(curves_);
    for (int row = 0; const LegendEntry& entry : chart_.legend) {
        QListWidgetItem& item = *curves_->item(row++);
        const auto renamed = figure.renamed.find(entry.label);
        item.setText(QString::fromStdString(renamed == figure.renamed.end() ? entry.label : renamed->second));
        if (item.data(Qt::CheckStateRole).isValid()) {
            item.setCheckState(figure.hidden.contains(entry.label) ? Qt::Unchecked : Qt::Checked);
        }
    }
    show_defaults();
}

void FigureForm::set_headings(bool title, bool subtitle) {
    // What the user has typed stays in the figure.
    texts_[0].shown->setChecked(title || !texts_[0].text->text().isEmpty());
    texts_[1].shown->setChecked(subtitle || !texts_[1].text->text().isEmpty());
}

Figure FigureForm::figure() const {
    Figure figure{.legend = static_cast<LegendPlace>(legend_->currentIndex()),
                  .share_axis = static_cast<ShareAxis>(share_axis_->currentIndex()),
                  .sixteenths = share_labels_->currentIndex() == 1,
                  .notes = notes_->isChecked()};
    for (std::size_t index = 0; const auto member : text_members) {
        const TextField& field = texts_.at(index++);
        if (!field.shown->isChecked()) {
            figure.*member = "";
        } else if (!field.text->text().isEmpty()) {
            figure.*member = field.text->text().toStdString();
        }
    }
    for (std::size_t index = 0;
         auto* limit : {&figure.x.low, &figure.x.high, &figure.y.low, &figure.y.high}) {
        if (const QString text = limits_.at(index)->text().remove('%').trimmed(); !text.isEmpty()) {
            *limit = parse_decimal(text, limit_names.at(index));
        }
        ++index;
    }
    for (int row = 0; const LegendEntry& entry : chart_.legend) {
        const QListWidgetItem& item = *curves_->item(row++);
        if (item.data(Qt::CheckStateRole).isValid() && item.checkState() == Qt::Unchecked) {
            figure.hidden.insert(entry.label);
        }
        if (const std::string name = item.text().toStdString(); !name.empty() && name != entry.label) {
            figure.renamed[entry.label] = name;
        }
    }
    return figure;
}

void FigureForm::show_defaults() {
    const Chart own = presented(chart_, {.share_axis = static_cast<ShareAxis>(share_axis_->currentIndex())});
    for (std::size_t index = 0;
         const std::string& text : {own.title, own.subtitle, own.x.title, own.y.title}) {
        texts_.at(index++).text->setPlaceholderText(QString::fromStdString(text));
    }
    const Range x = fit_x(own);
    const Range y = fit_y(own);
    for (std::size_t index = 0; const double end : {x.low * own.x.factor, x.high * own.x.factor,
                                                    y.low * own.y.factor, y.high * own.y.factor}) {
        limits_.at(index++)->setPlaceholderText(field_number(end, 3));
    }
}

} // namespace splitpoint::plots
