#pragma once

#include "client/core/enrol/link_notes.h"
#include "client/core/enrol/profile_maker.h"
#include "client/core/transfer/file_carrier.h"

#include <QDeadlineTimer>

namespace sotto::core {

/// Makes this a further device of an account, with the link that its primary shows.
class DeviceJoiner : public ProfileMaker {
public:
    using Tx = store::Transaction<>;

    using ProfileMaker::ProfileMaker;

    /// `passphrase` guards the new profile, and need not be the primary's.
    void start(const QString& link, SecretBytes passphrase, std::chrono::milliseconds timeout,
               Callback<QString> done);

private:
    void offer();
    void await(LinkStep step, QDeadlineTimer deadline, const std::function<void(const QByteArray&)>& then);
    void takeSeed(const QByteArray& note);
    void acceptGrant(const QByteArray& note);
    void fetchHistory(const QByteArray& note);
    Result<> importHistory(const QString& path);

    protocol::InviteToken m_secret;
    std::optional<LinkNotes> m_notes;
    protocol::DeviceRecord m_device;
    crypto::KemSeed m_kemSeed;
    QByteArray m_offer;
    std::unique_ptr<crypto::RsaPrivateKey> m_transportKey;
    ArchiveKey m_historyKey;
    std::unique_ptr<FileCarrier> m_carrier;
};

} // namespace sotto::core
