#pragma once

#include "client/core/connection.h"
#include "client/core/context.h"
#include "client/store/profile_folder.h"
#include "common/protocol/invite_link.h"

#include <QObject>

namespace sotto::core {

/// Turns an invite into a profile, which Client::open() then opens. A refusal leaves nothing behind. If the
/// outcome is unknown, the keys are kept, and the same join finishes with them later.
class Joiner : public QObject {
    Q_OBJECT

public:
    enum class Step : std::uint8_t { FindingServer, MakingKeys, Registering };

    Joiner(const Environment& environment, std::shared_ptr<store::ProfileFolder> folder);
    ~Joiner() override;

    /// Takes the link and the name as the user gave them. Call it once. It blocks its thread while it makes
    /// keys, and `done` gets the name as registered. `done` must not destroy the joiner directly.
    void start(const QString& link, const QString& name, SecretBytes passphrase,
               std::chrono::milliseconds timeout, Callback<QString> done);

Q_SIGNALS:
    void progressed(sotto::core::Joiner::Step step, int percent);

private:
    Result<> readInput(const QString& link, const QString& name);
    void registerWith(const QByteArray& authority);
    bool resumeEarlierJoin(const QByteArray& authority);
    Result<> makeProfile(const QByteArray& authority);
    Result<> complete(const QByteArray& certificate);
    void handleReply(const Result<QJsonObject>& reply);
    void finish(const Result<>& outcome);

    Environment m_environment;
    std::shared_ptr<store::ProfileFolder> m_folder;
    protocol::InviteLink m_link;
    QString m_name;
    SecretBytes m_passphrase;
    std::chrono::milliseconds m_timeout{};
    Callback<QString> m_done;

    std::unique_ptr<store::Profile> m_profile;
    Account m_account;
    Connection::Pointer m_connection;
    /// The server may have registered these keys, so they must not be thrown away.
    bool m_mayBeRegistered = false;
};

} // namespace sotto::core
