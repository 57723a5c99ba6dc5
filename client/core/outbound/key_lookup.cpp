#include "client/core/outbound/key_lookup.h"

#include "common/protocol/user_name.h"

namespace sotto::core {

KeyLookup::KeyLookup(Session& session, KeyPinning& pinning) : m_session(session), m_pinning(pinning) {
    connect(&session, &Session::eventReceived, this, [this](const QString& event, const QJsonObject& fields) {
        // If this fails, the send that caused the event is held up, and says why.
        if (event == protocol::event::DeviceListChanged)
            std::ignore = m_pinning.adopt(fields, KeyPinning::KnownAccount{});
    });
}

void KeyLookup::lookUp(const QString& name, Callback<Contact> done) {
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

void KeyLookup::lookUp(const protocol::AccountId& account, Callback<Contact> done) {
    m_session.request(protocol::op::Info, {{u"account"_s, account.toHex()}},
                      [this, account, done = std::move(done)](const Result<QJsonObject>& reply) {
                          done(reply ? m_pinning.adopt(*reply, account) : reply.error());
                      });
}

void KeyLookup::lookUp(const protocol::DeviceAddress& sender, Callback<Contact> done) {
    m_session.request(protocol::op::Info,
                      {{u"account"_s, sender.account.toHex()}, {u"device"_s, QString::number(sender.device)}},
                      [this, sender, done = std::move(done)](const Result<QJsonObject>& reply) {
                          done(reply ? m_pinning.adopt(*reply, sender.account) : reply.error());
                      });
}

void KeyLookup::recheck(const QString& name) {
    lookUp(name, [](const Result<Contact>&) {});
}

} // namespace sotto::core
