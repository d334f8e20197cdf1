#pragma once

#include <QFrame>

class QAction;
class QHBoxLayout;
class QLabel;
class QToolButton;

namespace splitpoint::notebook {

/// Stands where there is nothing to show, says why, and offers what to do next.
class EmptyState : public QWidget {
public:
    explicit EmptyState(QWidget* parent);

    void set(const QString& title, const QString& advice, const QList<QAction*>& offers = {});

private:
    QLabel* title_;
    QLabel* advice_;
    QHBoxLayout* offers_;
};

/// A strip that reports the outcome of the last thing done, without getting in the way.
class Banner : public QFrame {
public:
    explicit Banner(QWidget* parent);

    void inform(const QString& text, QAction* offer = nullptr);

    /// Uses a message box while the banner's page is out of sight.
    void complain(const QString& text);

    /// Runs the work, and reports an exception from it. Returns whether there was none.
    bool attempt(const std::function<void()>& work);

private:
    void present(const QString& text, const QColor& colour, QAction* offer);

    QLabel* text_;
    QToolButton* offer_;
};

} // namespace splitpoint::notebook
