#include "client/core/api/contacts.h"

#include "client/core/api/conversations.h"
#include "client/core/chat/composer.h"
#include "client/core/model/peers.h"
#include "client/core/outbound/key_pinning.h"
#include "client/e2ee/safety_number.h"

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

Contacts::Contacts(const Context& context, Composer& composer, KeyPinning& pinning, Timeline& timeline,
                   Changes& changes)
    : m_context(context), m_composer(composer), m_pinning(pinning), m_timeline(timeline), m_changes(changes) {
}

Result<Contact> Contacts::find(const QString& name) {
    const auto peer = m_context.profile.read([&](Tx tx) { return peerNamed(tx, m_context, name); });
    return peer ? Result<Contact>(toContact(*peer)) : peer.error();
}

Result<QString> Contacts::safetyNumber(const QString& name) {
    const auto peer = m_context.profile.read([&](Tx tx) { return peerNamed(tx, m_context, name); });
    if (!peer)
        return peer.error();
    return e2ee::safetyNumber(m_context.crypto, m_context.account.address.account, peer->account);
}

Result<> Contacts::decide(const QString& name, const std::function<Result<>(Tx, Peer&)>& change) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        auto peer = peerNamed(tx, m_context, name);
        if (!peer)
            return peer.error();
        // Before too, so that the user's other devices know whom a request or reply is for.
        m_pinning.share(tx, *peer);
        const auto before = std::tuple(peer->standing, peer->verified, peer->blocked);
        if (const auto changed = change(tx, *peer); !changed)
            return Error{changed.error().code, peer->name};
        if (before != std::tuple(peer->standing, peer->verified, peer->blocked)) {
            peers::setRevision(tx, *peer, m_context.nextRevision(peer->revision));
            m_pinning.share(tx, *peer);
        }
        m_changes.noteChat(tx, peer->name);
        return {};
    });
}

Result<> Contacts::request(const QString& name, const QString& text) {
    if (auto checked = text.isEmpty() ? Result<>() : checkText(text); !checked)
        return checked;
    return decide(name, [&](Tx tx, Peer& peer) -> Result<> {
        if (peer.blocked)
            return ErrorCode::Blocked;
        if (peer.standing == Standing::Candidate)
            return ErrorCode::KeyChanged;
        if (peer.relation == Relation::Accepted)
            return ErrorCode::AlreadyAContact;
        if (peer.relation != Relation::Pending) {
            peers::setRelation(tx, peer, Relation::Requested);
            post(tx, peer, e2ee::RequestBody{text});
            return {};
        }
        answer(tx, peer, true);
        if (!text.isEmpty())
            post(tx, peer, e2ee::TextBody{text});
        return {};
    });
}

Result<> Contacts::accept(const QString& name) {
    return decide(name, [this](Tx tx, Peer& peer) -> Result<> {
        if (peer.standing == Standing::Candidate)
            return ErrorCode::KeyChanged;
        if (peer.relation == Relation::Pending || peer.relation == Relation::DeclinedByUs)
            answer(tx, peer, true);
        if (peer.relation != Relation::Accepted)
            return peer.blocked ? ErrorCode::Blocked : ErrorCode::NoRequest;
        peers::setBlocked(tx, peer, false);
        return {};
    });
}

Result<> Contacts::decline(const QString& name) {
    return decide(name, [this](Tx tx, Peer& peer) -> Result<> {
        if (peer.standing == Standing::Candidate)
            return ErrorCode::KeyChanged;
        if (peer.relation == Relation::Pending)
            answer(tx, peer, false);
        return peer.relation == Relation::DeclinedByUs ? Result<>() : ErrorCode::NoRequest;
    });
}

void Contacts::answer(Tx tx, Peer& peer, bool accepted) {
    peers::setRelation(tx, peer, accepted ? Relation::Accepted : Relation::DeclinedByUs);
    if (accepted)
        m_timeline.release(tx, peer.id, peer.name);
    else
        m_timeline.dropHeld(tx, peer.id);
    post(tx, peer, e2ee::ReplyBody{accepted});
}

Result<> Contacts::block(const QString& name) {
    return setBlocked(name, true);
}

Result<> Contacts::unblock(const QString& name) {
    return setBlocked(name, false);
}

Result<> Contacts::setBlocked(const QString& name, bool blocked) {
    return decide(name, [&](Tx tx, Peer& peer) -> Result<> {
        if (!blocked && !peer.blocked)
            return ErrorCode::NotBlocked;
        peers::setBlocked(tx, peer, blocked);
        return {};
    });
}

Result<> Contacts::verify(const QString& name, const QString& number) {
    const auto digits = digitsOf(number);
    if (!digits)
        return ErrorCode::SafetyNumberMalformed;
    return decide(name, [&](Tx tx, Peer& peer) -> Result<> {
        if (digits !=
            digitsOf(e2ee::safetyNumber(m_context.crypto, m_context.account.address.account, peer.account)))
            return ErrorCode::SafetyNumberDiffers;
        if (peer.standing == Standing::Candidate)
            m_pinning.pin(tx, peer);
        peers::setVerified(tx, peer, true);
        return {};
    });
}

Result<> Contacts::clearVerified(const QString& name) {
    return decide(name, [](Tx tx, Peer& peer) -> Result<> {
        peers::setVerified(tx, peer, false);
        return {};
    });
}

Result<> Contacts::trust(const QString& name) {
    return decide(name, [this](Tx tx, Peer& peer) -> Result<> {
        if (peer.standing != Standing::Candidate)
            return ErrorCode::KeyUnchanged;
        m_pinning.pin(tx, peer);
        return {};
    });
}

void Contacts::post(Tx tx, const Peer& peer, e2ee::MessageBody body) {
    const Audience audience = Audience::of(tx, peer);
    m_composer.post(tx, audience, {m_composer.compose(tx, audience, std::move(body))});
}

} // namespace sotto::core
