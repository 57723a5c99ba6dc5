#pragma once

#include "client/core/types.h"
#include "common/protocol/ids.h"

#include <QJsonObject>
#include <QMap>
#include <QObject>

namespace sotto::core {

class KeyPinning;
class Session;

/// The server's view of other people. Calls fail with Disconnected while offline.
class Directory : public QObject {
    Q_OBJECT

public:
    Directory(Session& session, KeyPinning& pinning);

    /// Everyone whose name contains `query`, the user included, sorted by name.
    void users(const QString& query, Callback<QList<User>> done);

    /// Fetches someone's keys, pins them at first use and notices a change. Contacts needs this before it
    /// can act on a name that it has never seen. Takes the name as typed.
    void lookUp(const QString& name, Callback<Contact> done);
    void lookUp(const protocol::AccountId& account, Callback<Contact> done);
    /// The same for the sender of an envelope, whose account may have dropped that device since.
    void lookUp(const protocol::DeviceAddress& sender, Callback<Contact> done);
    /// Looks a name up for the sake of noticing a new key or device.
    void recheck(const QString& name);

    /// Reports the presence of these people, the first MaxWatchedNames of them, now and after each
    /// reconnection.
    void watch(const QStringList& names);

Q_SIGNALS:
    void presenceChanged(const QList<sotto::core::User>& users);

private:
    struct Listing {
        QString query;
        Callback<QList<User>> done;
        QMap<QString, bool> online;
        QString revision;
        int restarts = 0;
    };

    void fetchPage(const std::shared_ptr<Listing>& listing, qint64 offset);
    void sendWatch();
    void handleEvent(const QString& event, const QJsonObject& fields);

    Session& m_session;
    KeyPinning& m_pinning;
    QStringList m_watched;
};

} // namespace sotto::core
