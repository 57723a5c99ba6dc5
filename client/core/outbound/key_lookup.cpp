#include "client/core/outbound/key_lookup.h"

#include "common/protocol/user_name.h"

namespace sotto::core {

KeyLookup::KeyLookup(Session& session, DirectoryLog& log, KeyPinning& pinning)
    : m_session(session), m_log(log), m_pinning(pinning) {
    connect(&session, &Session::eventReceived, this, [this](const QString& event, const QJsonObject& fields) {
        // If this fails, the send that caused the event is held up, and says why.
        if (event == protocol::event::DeviceListChanged && m_log.confirmLater(fields))
            std::ignore = m_pinning.adopt(fields, KeyPinning::KnownAccount{});
    });
}

void KeyLookup::ask(const QJsonObject& fields, const KeyPinning::Subject& subject,
                    const Callback<Contact>& done) {
    m_session.request(protocol::op::Info, fields,
                      [=, this, known = m_log.head()](const Result<QJsonObject>& reply) {
                          if (!reply) {
                              done(reply.error());
                              return;
                          }
                          m_log.confirm(*reply, known, [=, this, info = *reply](const Result<>& confirmed) {
                              if (confirmed.is(ErrorCode::StaleDeviceList))
                                  ask(fields, subject, done);
                              else
                                  done(confirmed ? m_pinning.adopt(info, subject) : confirmed.error());
                          });
                      });
}

void KeyLookup::lookUp(const QString& name, const Callback<Contact>& done) {
    const auto normal = protocol::normalizeUserName(name);
    if (!normal) {
        QTimer::singleShot(0, this, [done, error = normal.error()] { done(error); });
        return;
    }
    ask({{u"name"_s, *normal}}, *normal, [name = *normal, done](const Result<Contact>& found) {
        done(found.is(ErrorCode::UnknownUser) || found.is(ErrorCode::Removed)
                 ? Error{ErrorCode::UnknownUser, name}
                 : found);
    });
}

void KeyLookup::lookUp(const protocol::AccountId& account, const Callback<Contact>& done) {
    ask({{u"account"_s, account.toHex()}}, account, done);
}

void KeyLookup::lookUp(const protocol::DeviceAddress& sender, const Callback<Contact>& done) {
    ask({{u"account"_s, sender.account.toHex()}, {u"device"_s, QString::number(sender.device)}},
        sender.account, done);
}

void KeyLookup::recheck(const QString& name) {
    lookUp(name, [](const Result<Contact>&) {});
}

} // namespace sotto::core
