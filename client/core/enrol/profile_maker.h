#pragma once

#include "client/core/model/context.h"
#include "client/core/net/connection.h"
#include "client/store/profile_folder.h"

namespace sotto::core {

/// What Joiner, DeviceJoiner, Restorer and Recoverer share. Enrolment says how they behave.
class ProfileMaker : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<>;

    ProfileMaker(const Environment& environment, std::shared_ptr<store::ProfileFolder> folder);
    ~ProfileMaker() override;

Q_SIGNALS:
    void progressed(sotto::core::EnrolmentStep step, int percent);
    /// For a linked device to show, until the user has confirmed it on the primary.
    void codeReady(const QString& code);

protected:
    /// Returns false, having finished, if the folder or the passphrase will not do.
    [[nodiscard]] bool begin(SecretBytes passphrase, std::chrono::milliseconds timeout,
                             Callback<QString> done);
    void findServer(const protocol::ServerAddress& server, const crypto::Digest& authorityHash,
                    const std::function<void()>& found);
    std::unique_ptr<crypto::RsaPrivateKey> makeKey();
    Result<> createProfile();
    /// Stores the account, its device list and a first signed prekey.
    Result<> storeAccount(const protocol::DeviceList& devices, const crypto::RsaPrivateKey& transportKey);

    void connectToServer(const std::function<void()>& opened);
    void hangUp() { m_connection.reset(); }
    /// Finishes with the error if the server refuses, or is silent for too long.
    void request(QLatin1StringView op, const QJsonObject& fields,
                 const std::function<void(const QJsonObject&)>& then);
    /// Registers this device, and takes its certificate.
    void join(const std::optional<protocol::InviteToken>& token, const std::function<void()>& joined,
              const std::optional<QByteArray>& teamRecord = {});

    /// Turns what has been stored into the profile, and finishes.
    void complete();
    /// Returns false, having finished, on an error.
    template <typename T>
    [[nodiscard]] bool check(const Result<T>& result) {
        if (!result)
            finish(result.error());
        return static_cast<bool>(result);
    }
    void finish(const Result<>& outcome);
    bool isFinished() const { return !m_done; }

    Context context() { return {m_environment, *m_profile, m_account, m_folder->path()}; }

    Environment m_environment;
    std::shared_ptr<store::ProfileFolder> m_folder;
    SecretBytes m_passphrase;
    std::chrono::milliseconds m_timeout{};
    std::unique_ptr<store::Profile> m_profile;
    Account m_account;
    /// The server may have registered this account, so a failure must not throw its keys away.
    bool m_keepKeys = false;

private:
    Callback<QString> m_done;
    Connection::Pointer m_connection;
    QTimer m_patience;
    int m_percent = 10;
};

} // namespace sotto::core
