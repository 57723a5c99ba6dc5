#pragma once

#include "client/gui/widgets/controls.h"

#include <QDialog>

namespace sotto::gui {

/// A dialog with a heading and a close button. Show it with open(); it deletes itself when it closes.
class Sheet : public QDialog {
    Q_OBJECT

public:
    Sheet(const QString& title, const QString& name, QWidget* parent);

protected:
    QBoxLayout& body() { return *m_body; }

    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QBoxLayout* m_body;
};

} // namespace sotto::gui
