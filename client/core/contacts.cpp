#include "client/core/contacts.h"

#include "client/core/chat/composer.h"
#include "client/core/chat/key_pinning.h"
#include "client/core/conversations.h"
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
        // Before too, so that the user's other devices know whom a request or reply is for.
        m_pinning.share(*peer);
        const auto before = std::tuple(peer->standing, peer->verified, peer->blocked);
        if (const auto changed = change(*peer); !changed)
            return Error{changed.error().code, peer->name};
        if (before != std::tuple(peer->standing, peer->verified, peer->blocked)) {
            peer->revision = m_context.nextRevision(peer->revision);
            m_pinning.share(*peer);
        }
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
            post(peer, e2ee::RequestBody{text});
            return {};
        }
        answer(peer, true);
        if (!text.isEmpty())
            post(peer, e2ee::TextBody{text});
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
        m_pinning.setBlocked(peer, false);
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
        m_timeline.release(peer.id, peer.name);
    else
        m_timeline.dropHeld(peer.id);
    post(peer, e2ee::ReplyBody{accepted});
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
        m_pinning.setBlocked(peer, blocked);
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
            m_pinning.pin(peer);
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
        m_pinning.pin(peer);
        return {};
    });
}

void Contacts::post(const Peer& peer, e2ee::MessageBody body) {
    const Audience audience = Audience::of(m_context, peer);
    m_composer.post(audience, {m_composer.compose(audience, std::move(body))});
}

} // namespace sotto::core
