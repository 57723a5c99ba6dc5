#pragma once

#include "client/gui/settings/preferences.h"

#include <QSocketNotifier>

namespace sotto::gui {

/// Notices when no key or click has reached the application for as long as the preferences allow. Time
/// in which the computer is suspended counts, which it does not for a QTimer.
class IdleWatch : public QObject {
    Q_OBJECT

public:
    IdleWatch(const Preferences& preferences, QObject* parent);
    ~IdleWatch() override;

Q_SIGNALS:
    void idle();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restart();
    bool hasRunOut() const;

    const Preferences& m_preferences;
    int m_timer;
    QSocketNotifier m_expiry;
};

} // namespace sotto::gui
