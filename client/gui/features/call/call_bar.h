#pragma once

#include "client/gui/features/call/call_window.h"
#include "client/gui/widgets/controls.h"

#include <QElapsedTimer>
#include <QTimer>

namespace sotto::gui {

class AttendeeView;

/// It types nothing and no input method takes it, so it also works in the composer.
inline constexpr Qt::Key TalkKey = Qt::Key_F9;

/// The call that this device is in, and its controls. Hidden while there is none.
class CallBar : public QWidget {
    Q_OBJECT

public:
    explicit CallBar(Calls& calls);

    /// It is made when it is first needed.
    CallWindow& videoWindow();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void buildLayout();
    void refresh();
    void refreshTexts();
    QString stateText(const voice::CallStatus& status) const;
    QString warningText(const voice::CallStatus& status) const;

    Calls& m_calls;
    QLabel* m_title;
    QLabel* m_state;
    QLabel* m_warning;
    AttendeeView* m_attendees;
    QPushButton* m_talk;
    QToolButton* m_showVideo;
    std::unique_ptr<CallWindow> m_window;
    QElapsedTimer m_shownFor;
    QElapsedTimer m_duration;
    QTimer m_clock;
};

} // namespace sotto::gui
