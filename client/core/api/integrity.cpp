#include "client/core/api/integrity.h"

#include "client/core/model/changes.h"
#include "client/core/net/session.h"
#include "client/core/timeline/audience.h"

namespace sotto::core {

Integrity::Integrity(const Context& context, Changes& changes, Session& session)
    : m_context(context), m_changes(changes), m_session(session) {
    context.profile.onMended([this](qint64 count) { announce(count); });
    if (met() > 0)
        announce(met());
}

void Integrity::announce(qint64 count) {
    QTimer::singleShot(0, this, [this, count] {
        Q_EMIT m_changes.problem({ErrorCode::RowsDamaged, QString::number(count)});
        // A login takes stock of the outbox, the prekeys and the peers afresh.
        if (m_session.isOnline()) {
            m_session.fail({ErrorCode::Disconnected, {}});
            m_session.retryNow();
        }
    });
}

Result<CheckReport> Integrity::check() {
    store::Profile& profile = m_context.profile;
    if (const auto examined = profile.examine(); !examined)
        return examined.error();
    auto report = profile.read([&](Tx tx) -> Result<CheckReport> {
        return CheckReport{tx.damage().rowsInProfile(), tx.damage().count()};
    });
    // If this fails, as on a full disk, the next check reports the same again.
    std::ignore = profile.write([&](Tx tx) -> Result<> {
        tx.damage().markReported();
        return {};
    });
    return report;
}

Result<qint64> Integrity::skipped(const QString& conversation) {
    store::Profile& profile = m_context.profile;
    return profile.read([&](Tx tx) -> Result<qint64> {
        if (conversation.isEmpty())
            return tx.damage().countInMessages(0);
        const auto name = conversationNamed(tx, m_context, conversation);
        if (!name)
            return name.error();
        const auto known = tx.conversations().find(*name);
        return known ? tx.damage().countInMessages(known->id) : 0;
    });
}

qint64 Integrity::met() const {
    return m_context.profile.damageMet();
}

} // namespace sotto::core
