#include "client/core/contacts.h"

#include "client/core/conversations.h"
#include "client/core/key_pinning.h"
#include "client/e2ee/safety_number.h"
#include "common/protocol/user_name.h"

namespace sotto::core {
namespace {

using store::Peer;
using store::Relation;
using store::Standing;

/// The digits of a number that was typed or pasted, in any script, with any separators.
std::optional<QString> digitsOf(const QString& number) {
    QString digits;
    for (const QChar character : number) {
        if (character.isLetter())
            return std::nullopt;
        if (character.isDigit())
            digits += QString::number(character.digitValue());
    }
    return digits.size() == e2ee::SafetyNumberDigits ? std::optional(digits) : std::nullopt;
}

} // namespace

Result<Peer> peerNamed(const Context& context, const QString& name) {
    const auto normal = protocol::normalizeUserName(name);
    if (!normal)
        return normal.error();
    if (*normal == context.account.name)
        return ErrorCode::IsYourself;
    if (auto peer = context.profile.peers().newest(*normal))
        return std::move(*peer);
    return Error{ErrorCode::UnknownUser, *normal};
}

Contacts::Contacts(const Context& context, Outbox& outbox, Timeline& timeline, Changes& changes)
    : m_context(context), m_outbox(outbox), m_timeline(timeline), m_changes(changes) {}

Result<Contact> Contacts::find(const QString& name) {
    const auto peer = m_context.profile.read([&] { return peerNamed(m_context, name); });
    return peer ? Result<Contact>(toContact(*peer)) : peer.error();
}

Result<QString> Contacts::safetyNumber(const QString& name) {
    const auto peer = m_context.profile.read([&] { return peerNamed(m_context, name); });
    if (!peer)
        return peer.error();
    return e2ee::safetyNumber(m_context.crypto, m_context.account.address.account, peer->account);
}

Result<> Contacts::decide(const QString& name, const std::function<Result<>(Peer&)>& change) {
    return m_context.profile.write([&]() -> Result<> {
        auto peer = peerNamed(m_context, name);
        if (!peer)
            return peer.error();
        if (const auto changed = change(*peer); !changed)
            return Error{changed.error().code, peer->name};
        m_context.profile.peers().save(*peer);
        m_changes.noteChat(peer->name);
        return {};
    });
}

Result<> Contacts::request(const QString& name, const QString& text) {
    if (auto checked = text.isEmpty() ? Result<>() : checkText(text); !checked)
        return checked;
    return decide(name, [&](Peer& peer) -> Result<> {
        if (peer.blocked)
            return ErrorCode::Blocked;
        if (peer.standing == Standing::Candidate)
            return ErrorCode::KeyChanged;
        if (peer.relation == Relation::Accepted)
            return ErrorCode::AlreadyAContact;
        if (peer.relation != Relation::Pending) {
            peer.relation = Relation::Requested;
            m_outbox.post(peer, {e2ee::RequestBody{text}});
            return {};
        }
        answer(peer, true);
        if (!text.isEmpty())
            m_outbox.post(peer, {e2ee::TextBody{text}});
        return {};
    });
}

Result<> Contacts::accept(const QString& name) {
    return decide(name, [this](Peer& peer) -> Result<> {
        if (peer.standing == Standing::Candidate)
            return ErrorCode::KeyChanged;
        if (peer.relation == Relation::Pending || peer.relation == Relation::DeclinedByUs)
            answer(peer, true);
        if (peer.relation != Relation::Accepted)
            return peer.blocked ? ErrorCode::Blocked : ErrorCode::NoRequest;
        peer.blocked = false;
        return {};
    });
}

Result<> Contacts::decline(const QString& name) {
    return decide(name, [this](Peer& peer) -> Result<> {
        if (peer.standing == Standing::Candidate)
            return ErrorCode::KeyChanged;
        if (peer.relation == Relation::Pending)
            answer(peer, false);
        return peer.relation == Relation::DeclinedByUs ? Result<>() : ErrorCode::NoRequest;
    });
}

void Contacts::answer(Peer& peer, bool accepted) {
    peer.relation = accepted ? Relation::Accepted : Relation::DeclinedByUs;
    if (accepted)
        m_timeline.release(peer);
    else
        m_context.profile.messages().dropHeld(peer.id);
    m_outbox.post(peer, {e2ee::ReplyBody{accepted}});
}

Result<> Contacts::block(const QString& name) {
    return setBlocked(name, true);
}

Result<> Contacts::unblock(const QString& name) {
    return setBlocked(name, false);
}

Result<> Contacts::setBlocked(const QString& name, bool blocked) {
    return decide(name, [&](Peer& peer) -> Result<> {
        if (!blocked && !peer.blocked)
            return ErrorCode::NotBlocked;
        // The user blocks a person, whichever of their keys writes.
        Peer pinned = store::soundValue(m_context.profile.peers().find(peer.name, Standing::Pinned));
        pinned.blocked = peer.blocked = blocked;
        m_context.profile.peers().save(pinned);
        return {};
    });
}

Result<> Contacts::verify(const QString& name, const QString& number) {
    const auto digits = digitsOf(number);
    if (!digits)
        return ErrorCode::SafetyNumberMalformed;
    return decide(name, [&](Peer& peer) -> Result<> {
        if (digits !=
            digitsOf(e2ee::safetyNumber(m_context.crypto, m_context.account.address.account, peer.account)))
            return ErrorCode::SafetyNumberDiffers;
        if (peer.standing == Standing::Candidate)
            pin(peer);
        peer.verified = true;
        return {};
    });
}

Result<> Contacts::clearVerified(const QString& name) {
    return decide(name, [](Peer& peer) -> Result<> {
        peer.verified = false;
        return {};
    });
}

Result<> Contacts::trust(const QString& name) {
    return decide(name, [this](Peer& peer) -> Result<> {
        if (peer.standing != Standing::Candidate)
            return ErrorCode::KeyUnchanged;
        pin(peer);
        return {};
    });
}

void Contacts::pin(Peer& candidate) {
    Peer old = store::soundValue(m_context.profile.peers().find(candidate.name, Standing::Pinned));
    old.standing = Standing::Retired;
    m_context.profile.peers().save(old);
    m_context.profile.messages().dropHeld(old.id);
    m_outbox.abandon(old);
    candidate.standing = Standing::Pinned;
}

} // namespace sotto::core
