#pragma once

#include "client/core/api/types.h"
#include "common/base/secret.h"

#include <QObject>

namespace sotto::core {

class ProfileMaker;

/// Makes a profile, in one of four ways. It is started once, blocks its thread while it makes keys, and
/// calls `done` with the user's name; Client::open() then opens the profile. `done` must not destroy the
/// object directly. A failure leaves no profile. Links, names and addresses are as the user gave them.
class Enrolment : public QObject {
    Q_OBJECT

public:
    Enrolment(const Environment& environment, std::shared_ptr<store::ProfileFolder> folder,
              SecretBytes passphrase, std::chrono::milliseconds timeout, Callback<QString> done);
    ~Enrolment() override;

    /// Whether pasted text holds a device link, whole or not, and so no invite.
    static bool isDeviceLink(const QString& pasted);
    static bool isRecoveryLink(const QString& pasted);

    /// A new account. If the outcome is unknown, the same join finishes it later.
    void join(const QString& invite, const QString& name);
    /// A further device of an account.
    void link(const QString& link);
    /// The account whose recovery link this is.
    void recover(const QString& link, const RecoveryChoice& choice);
    /// The account in a backup, whose passphrase becomes the profile's. `server` is a new address, or empty.
    void restore(const QString& path, const QString& server);

Q_SIGNALS:
    void progressed(sotto::core::EnrolmentStep step, int percent);
    /// For a linked device to show, until the user has confirmed it on the primary.
    void codeReady(const QString& code);

private:
    template <typename Maker, typename... Arguments>
    void start(const Arguments&... arguments);

    Environment m_environment;
    std::shared_ptr<store::ProfileFolder> m_folder;
    SecretBytes m_passphrase;
    std::chrono::milliseconds m_timeout;
    Callback<QString> m_done;
    std::unique_ptr<ProfileMaker> m_maker;
};

} // namespace sotto::core
