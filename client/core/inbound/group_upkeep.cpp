#include "client/core/inbound/group_upkeep.h"

#include "client/core/model/back_off.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr auto FirstClaimWait = 30s;
constexpr auto LongestClaimWait = 24h;

/// Set until a server that went back has been told of all handovers again.
constexpr QLatin1StringView RepeatClaimsSetting("repeat claims");

QJsonObject claimRequest(const QByteArray& record, bool repeat = false) {
    return {{u"claim"_s, protocol::toBase64(record)}, {u"repeat"_s, repeat}};
}

/// The group of a message that holds a handover.
std::optional<e2ee::GroupId> handedOver(const store::ParkedMessage& parked) {
    const auto message = e2ee::Message::fromJson(parked.json);
    const auto* body = message ? std::get_if<e2ee::GroupChangesBody>(&message->body) : nullptr;
    const bool holdsOne = body != nullptr && std::ranges::any_of(body->changes, [](const auto& item) {
                              return item.claim.has_value();
                          });
    return holdsOne ? std::optional(body->group) : std::nullopt;
}

} // namespace

GroupUpkeep::GroupUpkeep(const Context& context, const Parts& parts, Changes& changes)
    : m_context(context), m_parts(parts) {
    m_next.setSingleShot(true);
    m_retry.setSingleShot(true);
    parts.session.onLogin(
        [this](Tx tx, const protocol::LoginReply& login) { noteLogin(tx, login.wentBack); });
    connect(&m_next, &QTimer::timeout, this, &GroupUpkeep::run);
    connect(&m_retry, &QTimer::timeout, this, [this] {
        m_asked.clear();
        schedule();
    });
    connect(&parts.inbox, &Inbox::caughtUp, this, [this] {
        m_next.start();
        announce();
    });
    connect(&parts.courier, &Courier::idle, this, [this] {
        if (m_due)
            m_next.start();
    });
    connect(&parts.handovers, &Handovers::opened, this, [this] {
        m_retries = 0;
        schedule();
    });
    connect(&changes, &Changes::groupChanged, this, [this](const QString& id) {
        m_groups.insert(id);
        schedule();
    });
}

void GroupUpkeep::noteLogin(Tx tx, bool serverWentBack) {
    m_asked.clear();
    m_retries = 0;
    m_due = true;
    m_caughtUp = false;
    if (serverWentBack)
        tx.settings().set(RepeatClaimsSetting, "yes");
    m_repeats.reset();
    if (tx.settings().get(RepeatClaimsSetting).size() > 0)
        m_repeats.emplace();
    if (!m_hasStarted)
        meetWaitingHandovers(tx);
    for (const store::Conversation& conversation : tx.conversations().all()) {
        const auto group =
            isGroupId(conversation.name) ? GroupView::named(tx, conversation.name) : ErrorCode::UnknownGroup;
        if (group && (group->owner == m_context.account.address.account || group->hasLostOwner(tx)))
            m_groups.insert(conversation.name);
        if (group && m_repeats)
            *m_repeats += m_parts.logs.of(tx, *group)->claims();
    }
}

void GroupUpkeep::schedule() {
    m_due = true;
    m_next.start();
}

/// A handover of this device's own has left before its slot is claimed, so it cannot win and then be lost.
void GroupUpkeep::run() {
    if (!m_due || !m_parts.inbox.isCaughtUp() || !m_parts.courier.isIdle())
        return;
    m_due = false;
    if (const auto records = std::exchange(m_repeats, std::nullopt))
        repeat(*records);
    for (const Handovers::Claim& claim : m_parts.handovers.open()) {
        if (!m_asked.contains(claim.handover))
            ask(claim);
    }
    // If this fails, as on a full disk, the next login has the same to do.
    std::ignore = m_context.profile.write([this](Tx tx) -> Result<> {
        for (const QString& id : std::exchange(m_groups, {})) {
            // A takeover may have come before the team's word.
            if (const auto group = GroupView::named(tx, id); group && group->hasLostOwner(tx))
                m_parts.dispatcher.dispatchParked(tx, group->id);
            if (auto group = GroupView::named(tx, id))
                m_parts.groups.actAsOwner(tx, *group, m_context.account.isPrimary());
        }
        return {};
    });
    announce();
}

void GroupUpkeep::announce() {
    const auto isAsked = [this](const Handovers::Claim& claim) { return m_asked.contains(claim.handover); };
    if (!m_caughtUp && m_parts.inbox.isCaughtUp() && m_asking == 0 &&
        std::ranges::all_of(m_parts.handovers.open(), isAsked)) {
        m_caughtUp = true;
        Q_EMIT caughtUp();
    }
    if (isIdle())
        Q_EMIT idle();
}

void GroupUpkeep::meetWaitingHandovers(Tx tx) {
    QSet<e2ee::GroupId> waiting;
    for (const store::ParkedMessage& parked : tx.groups().allParked()) {
        if (const auto group = handedOver(parked))
            waiting.insert(*group);
    }
    for (const e2ee::GroupId& group : std::as_const(waiting))
        m_parts.dispatcher.dispatchParked(tx, group);
    tx.afterCommit([this] { m_hasStarted = true; });
}

void GroupUpkeep::repeat(QByteArrayList records) {
    if (records.isEmpty()) {
        // If this fails, they are repeated once more.
        std::ignore = m_context.profile.write([](Tx tx) -> Result<> {
            tx.settings().set(RepeatClaimsSetting, {});
            return {};
        });
        return;
    }
    ++m_asking;
    const QJsonObject request = claimRequest(records.takeLast(), true);
    m_parts.session.request(protocol::op::Claim, request, [this, records](const Result<QJsonObject>& reply) {
        --m_asking;
        if (reply || reply.is(ErrorCode::UnknownDevice))
            repeat(records);
        announce();
    });
}

void GroupUpkeep::ask(const Handovers::Claim& claim) {
    ++m_asking;
    m_asked.insert(claim.handover);
    m_parts.session.request(
        protocol::op::Claim, claimRequest(claim.record), [this, claim](const Result<QJsonObject>& reply) {
            --m_asking;
            if (const auto value =
                    reply ? crypto::Digest::fromHex(reply->value("value"_L1).toString()) : std::nullopt) {
                m_parts.handovers.settle(claim, *value);
                review(claim.group);
            } else {
                m_retry.start(backOff(m_context.crypto, m_retries++, FirstClaimWait, LongestClaimWait));
            }
            if (reply.is(ErrorCode::UnknownDevice)) {
                m_parts.handovers.noteRefusal(claim);
                review(claim.group);
            }
            announce();
        });
}

/// The server has answered for a handover of that group.
void GroupUpkeep::review(const e2ee::GroupId& group) {
    const auto applied = m_context.profile.write([&](Tx tx) -> Result<> {
        m_parts.dispatcher.dispatchParked(tx, group);
        return {};
    });
    if (applied)
        return;
    m_hasStarted = false;
    m_parts.session.fail(applied.error());
}

} // namespace sotto::core
