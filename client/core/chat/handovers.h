#pragma once

#include "client/e2ee/group_change.h"

#include <QObject>

namespace sotto::core {

/// What the server has said of the handovers that this process has met. One counts only once its slot holds
/// it, so that an owner cannot hand a group over twice.
class Handovers : public QObject {
    Q_OBJECT

public:
    struct Claim {
        e2ee::ChangeId handover;
        e2ee::GroupId group;

        QByteArray record;
        crypto::Digest value;
    };
    enum class Status : std::uint8_t { Open, Won, Lost };

    /// If that is Open, the server is to be asked.
    Status statusOf(const crypto::Provider& crypto, const e2ee::GroupChange& handover);
    void settle(const Claim& claim, const crypto::Digest& value);

    /// The server will not fill its slot with it, so it stands in nobody's way.
    void noteRefusal(const Claim& claim) { m_terms.remove(claim.handover); }
    /// Stops asking, if the server has refused it. Returns whether it has.
    bool giveUpIfRefused(const e2ee::ChangeId& handover) {
        return !m_terms.contains(handover) && m_open.remove(handover);
    }

    const QHash<e2ee::ChangeId, Claim>& open() const { return m_open; }
    /// Signing another handover into that term would be of no use.
    bool isContested(const e2ee::GroupId& group, qint64 term) const;

Q_SIGNALS:
    void opened();

private:
    QHash<e2ee::ChangeId, Claim> m_open;
    QHash<e2ee::ChangeId, Status> m_settled;
    QHash<e2ee::ChangeId, std::pair<e2ee::GroupId, qint64>> m_terms;
};

} // namespace sotto::core
