#pragma once

#include "client/platform/desktop/desktop.h"

#include <QHash>
#include <QVariant>

namespace sotto::platform {

/// The desktop's notifications, one for each key. They stay out of its history, which is not encrypted, and
/// go with this object.
class Notifications : public QObject {
    Q_OBJECT

public:
    /// Plain text.
    struct Note {
        QString title;
        QString body;
        /// What a click does, where the desktop shows it as a button.
        QString action;
    };

    /// `application` is the name of its desktop file.
    Notifications(Desktop desktop, QString application);
    ~Notifications() override;

    /// Replaces the last one with that key.
    void show(const QString& key, const Note& note);
    void withdraw(const QString& key);

Q_SIGNALS:
    /// With `activationToken`, a Wayland desktop lets the window come forward.
    void clicked(const QString& key, const QString& activationToken);

private Q_SLOTS:
    void noteAction(uint id);
    void noteToken(uint id, const QString& token);

private:
    void close(uint id) const;
    void callService(const QString& method, const QVariantList& arguments,
                     const std::function<void(const QVariant&)>& done);

    Desktop m_desktop;
    QString m_application;
    /// Assumed until the service says otherwise, because escaping too much is the harmless mistake.
    bool m_serviceReadsMarkup = true;
    QHash<QString, uint> m_shown;
    /// It comes just before the action that it is for.
    QString m_token;
};

} // namespace sotto::platform
