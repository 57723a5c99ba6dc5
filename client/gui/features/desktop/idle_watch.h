#pragma once

#include "client/gui/state/preferences.h"
#include "client/platform/real_time_timer.h"

namespace sotto::gui {

/// Notices when no key or click has reached the application for as long as the preferences allow. Time
/// in which the computer is suspended counts.
class IdleWatch : public QObject {
    Q_OBJECT

public:
    IdleWatch(const Preferences& preferences, QObject* parent);

Q_SIGNALS:
    void idle();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restart();

    const Preferences& m_preferences;
    platform::RealTimeTimer m_timer;
};

} // namespace sotto::gui
