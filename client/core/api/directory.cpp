#include "client/core/api/directory.h"

#include "client/core/net/session.h"
#include "client/core/outbound/key_lookup.h"
#include "common/protocol/user_name.h"

namespace sotto::core {
namespace {

/// While people keep joining, a list that may miss one of them is better than none.
constexpr int MaxListingRestarts = 3;

} // namespace

Directory::Directory(Session& session, KeyLookup& keys) : m_session(session), m_keys(keys) {
    connect(&session, &Session::eventReceived, this, &Directory::handleEvent);
    connect(&session, &Session::wentOnline, this, [this] {
        if (!m_watched.isEmpty())
            sendWatch();
    });
}

void Directory::users(const QString& query, Callback<QList<User>> done) {
    const QString part = query.trimmed().toLower();
    if (!part.isEmpty() && !protocol::isUserName(part)) {
        QTimer::singleShot(0, this, [done = std::move(done)] { done(QList<User>()); });
        return;
    }
    fetchPage(std::make_shared<Listing>(Listing{part, std::move(done)}), 0);
}

void Directory::search(const QString& query, const Callback<QList<User>>& done) {
    users(query, [this, name = query.trimmed().toLower(), done](const Result<QList<User>>& listed) {
        if (!listed || !protocol::isUserName(name) || std::ranges::count(*listed, name, &User::name) > 0) {
            done(listed);
            return;
        }
        m_session.request(protocol::op::Info, {{u"name"_s, name}},
                          [name, found = *listed, done](const Result<QJsonObject>& info) mutable {
                              if (info)
                                  found.prepend({name, info->value("online"_L1).toBool()});
                              done(found);
                          });
    });
}

void Directory::fetchPage(const std::shared_ptr<Listing>& listing, qint64 offset) {
    const QJsonObject fields{{u"query"_s, listing->query}, {u"offset"_s, offset}};
    m_session.request(protocol::op::Users, fields, [this, listing, offset](const Result<QJsonObject>& page) {
        if (!page) {
            listing->done(page.error());
            return;
        }
        const QString before = std::exchange(listing->revision, page->value("revision"_L1).toString());
        if (offset > 0 && before != listing->revision && listing->restarts++ < MaxListingRestarts) {
            listing->online.clear();
            fetchPage(listing, 0);
            return;
        }
        for (const auto& entry : page->value("users"_L1).toArray()) {
            const QJsonObject user = entry.toObject();
            if (const QString name = user["name"_L1].toString(); protocol::isUserName(name))
                listing->online.insert(name, user["online"_L1].toBool());
        }
        if (const qint64 next = page->value("next"_L1).toInteger(); next > offset) {
            fetchPage(listing, next);
            return;
        }
        QList<User> users;
        for (const auto& [name, online] : listing->online.asKeyValueRange())
            users.append({name, online});
        listing->done(users);
    });
}

void Directory::lookUp(const QString& name, const Callback<Contact>& done) {
    m_keys.lookUp(name, done);
}

void Directory::watch(const QStringList& names) {
    m_watched = names.mid(0, protocol::MaxWatchedNames);
    m_watched.removeIf([](const QString& name) { return !protocol::isUserName(name); });
    if (m_session.isOnline())
        sendWatch();
}

void Directory::sendWatch() {
    m_session.request(protocol::op::Watch, {{u"names"_s, QJsonArray::fromStringList(m_watched)}},
                      [this, names = m_watched](const Result<QJsonObject>& reply) {
                          if (!reply)
                              return;
                          const QJsonArray online = reply->value("online"_L1).toArray();
                          QList<User> users;
                          for (const QString& name : names)
                              users.append({name, online.contains(name)});
                          Q_EMIT presenceChanged(users);
                      });
}

void Directory::handleEvent(const QString& event, const QJsonObject& fields) {
    if (event != protocol::event::Presence)
        return;
    QList<User> users;
    for (const bool online : {true, false}) {
        for (const auto& name : fields[online ? "online"_L1 : "offline"_L1].toArray()) {
            if (m_watched.contains(name.toString()))
                users.append({name.toString(), online});
        }
    }
    Q_EMIT presenceChanged(users);
}

} // namespace sotto::core
