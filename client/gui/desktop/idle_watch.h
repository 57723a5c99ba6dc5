#pragma once

#include "client/gui/settings/preferences.h"

#include <QTimer>

namespace sotto::gui {

/// Notices when no key or click has reached the application for as long as the preferences allow.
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
    QTimer m_timer;
};

} // namespace sotto::gui
