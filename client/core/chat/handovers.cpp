#include "client/core/chat/handovers.h"

namespace sotto::core {

Handovers::Status Handovers::statusOf(const crypto::Provider& crypto, const e2ee::GroupChange& handover) {
    const Status status = m_settled.value(handover.id, Status::Open);
    if (status == Status::Open && !m_open.contains(handover.id)) {
        m_open.insert(handover.id,
                      {handover.id, handover.group, handover.encoded.claim.value_or(QByteArray()),
                       handover.slotValue(crypto)});
        m_terms.insert(handover.id, {handover.group, handover.epoch.term});
        Q_EMIT opened();
    }
    return status;
}

void Handovers::settle(const Claim& claim, const crypto::Digest& value) {
    m_settled.insert(claim.handover, value == claim.value ? Status::Won : Status::Lost);
    m_open.remove(claim.handover);
}

bool Handovers::isContested(const e2ee::GroupId& group, qint64 term) const {
    return std::ranges::count(m_terms, std::pair(group, term)) > 0;
}

} // namespace sotto::core
