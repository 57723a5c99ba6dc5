#include "client/core/sync/team_duties.h"

#include "client/core/model/notices.h"

namespace sotto::core {

TeamDuties::TeamDuties(const Context& context, Session& session, TeamSync& sync, Changes& changes)
    : m_context(context), m_sync(sync), m_changes(changes) {
    connect(&sync, &TeamSync::caughtUp, this, &TeamDuties::review);
    connect(&session, &Session::wentOnline, this, [this] { m_wasRefused = false; });
    m_hourly.callOnTimeout([this] {
        m_wasRefused = false;
        review();
    });
    m_hourly.start(1h);
}

std::optional<protocol::TeamRecord> TeamDuties::owed(Tx tx) {
    using Kind = protocol::TeamRecord::Kind;
    TeamLog& team = m_sync.log(tx);
    const protocol::AccountId& self = m_context.account.address.account;
    const protocol::TeamRole role = team.roleOf(self);
    // The server refuses it until the owner has had the time to object.
    if (role == protocol::TeamRole::Admin && team.successionOf(self))
        return protocol::TeamRecord{Kind::Succeed, self};
    if (role != protocol::TeamRole::Owner)
        return std::nullopt;
    if (std::ranges::any_of(team.admins(), [](const protocol::TeamMembership& admin) {
            return admin.nominee != protocol::AccountId();
        }))
        return protocol::TeamRecord{Kind::Object};
    const crypto::Digest authority = m_context.crypto.sha256({m_context.account.authority});
    if (tx.settings().get(ChosenAuthoritySetting).view() == authority.view())
        return protocol::TeamRecord{Kind::Authority, {authority.bytes}};
    return std::nullopt;
}

void TeamDuties::review() {
    if (m_isSubmitting || m_wasRefused || !m_sync.isCaughtUp())
        return;
    const auto record = m_context.profile.read(
        [this](Tx tx) -> Result<std::optional<protocol::TeamRecord>> { return owed(tx); });
    const std::optional<protocol::TeamRecord> duty = record ? *record : std::nullopt;
    if (!duty)
        return;
    m_isSubmitting = true;
    m_sync.submit(*duty, [this, kind = duty->kind](const Result<>& submitted) {
        m_wasRefused = !submitted || !m_context.profile.write([&](Tx tx) -> Result<> {
            if (kind == protocol::TeamRecord::Kind::Object)
                addNotice(tx, m_changes, {ErrorCode::OwnerContested, {}});
            else if (kind == protocol::TeamRecord::Kind::Authority)
                tx.settings().set(ChosenAuthoritySetting, {});
            return {};
        });
        m_isSubmitting = false;
        review();
        Q_EMIT idle();
    });
}

} // namespace sotto::core
