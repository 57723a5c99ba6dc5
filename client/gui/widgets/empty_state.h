#pragma once

#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// Fills a place that has nothing to show, and says what to do next.
class EmptyState : public QWidget {
    Q_OBJECT

public:
    EmptyState(const QString& icon, const QString& name);

    /// There is no button without an `action`.
    void setContent(const QString& title, const QString& advice, const QString& action = {});

    /// A quieter one, below the first.
    QPushButton* addLink(const QString& text, const QString& name);

Q_SIGNALS:
    void actionChosen();

private:
    QLabel* m_title;
    QLabel* m_advice;
    QPushButton* m_action;
};

} // namespace sotto::gui
