#pragma once

#include "client/core/api/types.h"
#include "client/e2ee/message_bodies.h"
#include "client/store/transaction.h"

namespace sotto::store {
struct Peer;
} // namespace sotto::store

namespace sotto::core {

class Changes;
class Composer;
class KeyPinning;
class Timeline;
struct Context;

/// The user's decisions about other people. All of it works offline, for anyone who has written to the user
/// or whom Directory::lookUp() has found; other names fail with UnknownUser.
class Contacts {
public:
    using Tx = store::Transaction<>;

    Contacts(const Context& context, Composer& composer, KeyPinning& pinning, Timeline& timeline,
             Changes& changes);

    Result<Contact> find(const QString& name);
    /// Twelve groups of five digits, separated by spaces. Both people see the same.
    Result<QString> safetyNumber(const QString& name);

    /// To someone who is waiting for our answer, this is an acceptance, followed by `text` as a message.
    Result<> request(const QString& name, const QString& text);
    /// Also lifts a block.
    Result<> accept(const QString& name);
    Result<> decline(const QString& name);
    /// The other person is not told.
    Result<> block(const QString& name);
    Result<> unblock(const QString& name);

    /// Marks the key as verified if `number`, however it is spaced, is the safety number. That also trusts a
    /// changed key.
    Result<> verify(const QString& name, const QString& number);
    Result<> clearVerified(const QString& name);
    /// Accepts a changed key. Its owner starts as a stranger, and gets nothing that was written before.
    Result<> trust(const QString& name);

private:
    /// Runs `change` on the newest account of that name, and tells the user's other devices.
    Result<> decide(const QString& name, const std::function<Result<>(Tx, store::Peer&)>& change);
    Result<> setBlocked(const QString& name, bool blocked);
    void answer(Tx tx, store::Peer& peer, bool accepted);
    void post(Tx tx, const store::Peer& peer, e2ee::MessageBody body);

    const Context& m_context;
    Composer& m_composer;
    KeyPinning& m_pinning;
    Timeline& m_timeline;
    Changes& m_changes;
};

} // namespace sotto::core
