#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"
#include "common/base/secret.h"

#include <QJsonObject>
#include <QObject>

namespace sotto::core {

class Changes;
class DailyBackups;
class KeyLookup;
class KeyPinning;
class Session;
struct Context;

/// The account's recovery link. Links are as the user gave them. Calls that answer later fail with
/// Disconnected while offline.
class AccountRecovery : public QObject {
public:
    using Tx = store::Transaction<store::SettingStore>;

    AccountRecovery(const Context& context, Session& session, KeyLookup& keys, KeyPinning& pinning,
                    DailyBackups& backups, Changes& changes);
    ~AccountRecovery() override;

    Result<RecoveryInfo> info();
    /// The user is reminded again in a week.
    Result<> putOff();

    /// On the primary: answers with a new link, which counts once it has been activated. If there is a link,
    /// this takes `oldLink`; or, if that `isLost`, it fails with RecoveryDelayed until the old one has had
    /// its time to object.
    void draftLink(const QString& oldLink, bool isLost, const Callback<QString>& done);
    /// For the latest draft, once the user has it. It can be repeated.
    void activateLink(const Callback<>& done);
    void backUpNow(Callback<> done);

    /// Makes this device the primary and drops the old one; with `newKey`, it replaces the identity key and
    /// drops every other device. It also cancels a request to replace the link.
    void recover(const QString& link, bool newKey, const Callback<>& done);

private:
    /// A device list, and the keys that are this device's once the server has taken that.
    struct Draft;

    Result<Draft> draftWith(Tx tx, const QString& oldLink, bool isLost) const;
    void askForRelease(const Callback<>& done);
    Result<Draft> draftRecovery(Tx tx, const QString& link, bool newKey, const QJsonObject& reply) const;
    void publish(const Draft& draft, const Callback<>& done);
    void adoptKeys(Tx tx);

    const Context& m_context;
    Session& m_session;
    KeyLookup& m_keys;
    KeyPinning& m_pinning;
    DailyBackups& m_backups;
    Changes& m_changes;
    std::unique_ptr<Draft> m_draft;
};

} // namespace sotto::core
