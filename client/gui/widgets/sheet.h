#pragma once

#include "client/gui/widgets/controls.h"

#include <QDialog>
#include <QPointer>

namespace sotto::gui {

/// A dialog inside the window: a card over the dimmed screen, which it keeps the keys and the pointer from.
/// Show it with open(). It deletes itself when it closes, and goes with its screen.
class Sheet : public QDialog {
    Q_OBJECT

public:
    /// `opener` is any widget of the screen to cover.
    Sheet(const QString& title, const QString& name, QWidget* opener);

    /// Whether a sheet is open over the screen that holds `widget`.
    static bool covers(QWidget* widget);

    void open() override;
    void done(int result) override;

    QBoxLayout& body() { return *m_body; }

protected:
    void addHeading(const QString& text);
    /// Makes room for content of this width.
    void widen(int width);

    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void setCovered(bool covered);

    QWidget* m_card;
    QBoxLayout* m_body;
    QPointer<QWidget> m_focusBefore;
    /// The sheet that this one was opened from, which is out of sight meanwhile.
    QPointer<Sheet> m_covered;
};

} // namespace sotto::gui
