#pragma once

#include "client/core/api/types.h"

#include <QJsonObject>
#include <QMap>
#include <QObject>

namespace sotto::core {

class KeyLookup;
class Session;

/// The server's view of other people. Calls fail with Disconnected while offline.
class Directory : public QObject {
    Q_OBJECT

public:
    Directory(Session& session, KeyLookup& keys);

    /// Everyone whose name contains `query`, the user included, sorted by name.
    void users(const QString& query, Callback<QList<User>> done);

    /// The same, and a guest whose whole name it is; for a guest, anyone whose whole name it is.
    void search(const QString& query, const Callback<QList<User>>& done);

    /// Fetches someone's keys, pins them at first use and notices a change. Contacts needs this before it
    /// can act on a name that it has never seen. Takes the name as typed.
    void lookUp(const QString& name, const Callback<Contact>& done);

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
    KeyLookup& m_keys;
    QStringList m_watched;
};

} // namespace sotto::core
