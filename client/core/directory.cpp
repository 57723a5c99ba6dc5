#include "client/core/directory.h"

#include "client/core/chat/key_pinning.h"
#include "client/core/session.h"
#include "common/protocol/user_name.h"

namespace sotto::core {
namespace {

/// While people keep joining, a list that may miss one of them is better than none.
constexpr int MaxListingRestarts = 3;

} // namespace

Directory::Directory(Session& session, KeyPinning& pinning) : m_session(session), m_pinning(pinning) {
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

void Directory::lookUp(const QString& name, Callback<Contact> done) {
    const auto normal = protocol::normalizeUserName(name);
    if (!normal) {
        QTimer::singleShot(0, this, [done = std::move(done), error = normal.error()] { done(error); });
        return;
    }
    m_session.request(protocol::op::Info, {{u"name"_s, *normal}},
                      [this, name = *normal, done = std::move(done)](const Result<QJsonObject>& reply) {
                          if (reply.is(ErrorCode::UnknownUser) || reply.is(ErrorCode::Removed))
                              done(Error{ErrorCode::UnknownUser, name});
                          else
                              done(reply ? m_pinning.adopt(*reply, name) : reply.error());
                      });
}

void Directory::lookUp(const protocol::AccountId& account, Callback<Contact> done) {
    m_session.request(protocol::op::Info, {{u"account"_s, account.toHex()}},
                      [this, account, done = std::move(done)](const Result<QJsonObject>& reply) {
                          done(reply ? m_pinning.adopt(*reply, account) : reply.error());
                      });
}

void Directory::lookUp(const protocol::DeviceAddress& sender, Callback<Contact> done) {
    m_session.request(protocol::op::Info,
                      {{u"account"_s, sender.account.toHex()}, {u"device"_s, QString::number(sender.device)}},
                      [this, sender, done = std::move(done)](const Result<QJsonObject>& reply) {
                          done(reply ? m_pinning.adopt(*reply, sender.account) : reply.error());
                      });
}

void Directory::recheck(const QString& name) {
    lookUp(name, [](const Result<Contact>&) {});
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
    if (event == protocol::event::DeviceListChanged) {
        // If this fails, the send that caused the event is held up, and says why.
        std::ignore = m_pinning.adopt(fields, KeyPinning::KnownAccount{});
    } else if (event == protocol::event::Presence) {
        QList<User> users;
        for (const bool online : {true, false}) {
            for (const auto& name : fields[online ? "online"_L1 : "offline"_L1].toArray()) {
                if (m_watched.contains(name.toString()))
                    users.append({name.toString(), online});
            }
        }
        Q_EMIT presenceChanged(users);
    }
}

} // namespace sotto::core
