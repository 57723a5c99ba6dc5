#include "tests/simulation/world/mishaps.h"

#include "client/core/model/limits.h"
#include "common/protocol/frame.h"
#include "common/protocol/relay.h"

namespace sotto::simulation {

namespace {

/// A group's whole log can fill it.
constexpr qint64 SmallShare = qint64{48} * 1024;
/// Months do not pass between a login at a restored server and the giving back of what it has lost.
constexpr auto GivingBack = 3s;

} // namespace

Mishaps::Mishaps(World& world, Ledger& ledger, const Beginning& beginning)
    : m_world(world), m_ledger(ledger), m_scene(world.scene), m_dice(m_scene.dice),
      m_isUpgrade(&beginning == &Beginning::beforeUpgrade()) {
    world.exchange.meddler = this;
    for (Party* party : world.parties()) {
        m_copies.insert(party->label, beginning.disks[party->label]);
        if (m_dice.oneIn(24)) {
            party->clockError = std::chrono::days(m_dice.below(7300) - 3650);
            m_scene.note(party->label, u"has a clock that is years off"_s);
        }
    }
    const bool mayForgetDan = m_dice.oneIn(4);
    while (m_kinds.empty()) {
        for (const auto kind : {&Mishaps::cutCable, &Mishaps::stallCable, &Mishaps::kill, &Mishaps::fillDisk,
                                &Mishaps::skewClock, &Mishaps::putBackProfile, &Mishaps::putBackServer,
                                &Mishaps::mishandleEnvelope, &Mishaps::goAway}) {
            if (m_dice.oneIn(kind == &Mishaps::kill ? 2 : 3))
                m_kinds.push_back(kind);
        }
    }
    // A restored server takes members back for 90 days only.
    ledger.serverMayForgetDan = mayForgetDan && std::ranges::count(m_kinds, &Mishaps::goAway) == 0;
    if (ledger.serverMayForgetDan)
        m_copies.insert(world.server.label, beginning.earlyServer);
    ledger.disksMayGoBack = std::ranges::count(m_kinds, &Mishaps::putBackProfile) > 0 ||
                            std::ranges::count(m_kinds, &Mishaps::putBackServer) > 0;
    if (m_dice.oneIn(2))
        world.server.policy.retention = std::chrono::days(30);
    // A primary that is put back may leave a device listed that never comes, and whose mailbox stays full.
    if (m_dice.oneIn(4) && std::ranges::count(m_kinds, &Mishaps::putBackProfile) == 0) {
        world.server.policy.quota.inOneMailbox = SmallShare;
        m_scene.note(world.server.label, u"has small mailboxes"_s);
    }
}

Mishaps::~Mishaps() {
    heal();
    m_world.exchange.meddler = nullptr;
}

void Mishaps::copyAll() {
    for (const Party* party : m_world.parties())
        m_copies.insert(party->label, party->disk.image());
}

void Mishaps::strike() {
    (this->*m_dice.pick(m_kinds))();
}

void Mishaps::heal() {
    m_handlings.clear();
    m_world.server.disk.whenFull = m_world.server.disk.afterWrite = nullptr;
    for (Computer& computer : m_world.computers)
        computer.disk.whenFull = computer.disk.afterWrite = nullptr;
}

Cable* Mishaps::anyCable() {
    std::vector<Cable*> open;
    for (Cable& cable : m_world.exchange.cables) {
        if (cable.up.isOpen() && cable.down.isOpen())
            open.push_back(&cable);
    }
    return open.empty() ? nullptr : m_dice.pick(open);
}

void Mishaps::cutCable() {
    if (Cable* cable = anyCable()) {
        m_scene.note(cable->owner.label, u"loses its connection"_s);
        cable->up.cut(m_dice.oneIn(2));
        // For a moment it may still read, and answer in vain.
        QTimer::singleShot(m_dice.anyUpTo(2s), this,
                           [cable, isNoticed = m_dice.oneIn(2)] { cable->down.cut(isNoticed); });
    }
}

void Mishaps::stallCable() {
    if (Cable* cable = anyCable()) {
        m_scene.note(cable->owner.label, u"has a slow connection"_s);
        (m_dice.oneIn(2) ? cable->up : cable->down).stall(m_dice.upTo(20s));
    }
}

void Mishaps::kill() {
    Party& party = anyParty();
    const Duration downtime = m_dice.anyUpTo(20s);
    if (m_dice.oneIn(4)) {
        m_scene.note(party.label, u"is killed"_s);
        party.kill(downtime);
    } else {
        party.killAfterWrites(1 + m_dice.below(120), downtime);
    }
}

void Mishaps::fillDisk() {
    Party& party = anyParty();
    party.disk.whenFull = [this, &party] { m_scene.note(party.label, u"finds its disk full"_s); };
    QTimer::singleShot(m_dice.upTo(4s), this, [&party] { party.disk.whenFull = nullptr; });
}

void Mishaps::skewClock() {
    Party& party = anyParty();
    party.clockError += m_dice.upTo(std::chrono::days(6)) - std::chrono::days(3);
    m_scene.note(party.label, u"has its clock set"_s);
}

/// The others go on for a while, and then up to 400 days pass.
void Mishaps::goAway() {
    Computer& absent = *m_dice.pick(m_world.present());
    m_scene.note(absent.label, u"goes away"_s);
    absent.kill(15s + m_dice.upTo(15s));
    QTimer::singleShot(m_dice.upTo(4s), this, [this] {
        if (m_scene.elapsed() < m_givingBackUntil)
            return;
        const std::chrono::days span(31 + m_dice.below(370));
        const bool expires = m_world.server.policy.retention == std::chrono::days(30);
        m_scene.skipped += span;
        if (m_scene.skipped > std::chrono::days(core::MemoryDays))
            m_ledger.noteMonths();
        m_scene.note(m_world.server.label, expires ? u"lets mail expire"_s : u"keeps mail for months"_s);
        // It sweeps when it starts.
        m_world.server.kill(100ms);
        if (expires)
            m_ledger.noteLoss();
    });
}

/// A copy is made now, unless an older one is kept, and it is put back a little later.
void Mishaps::putBack(Party& party) {
    if (!m_copies.contains(party.label) || m_dice.oneIn(2)) {
        m_scene.note(party.label, u"is copied"_s);
        m_copies.insert(party.label, party.disk.image());
        m_ledger.noteCopy(party);
    }
    QTimer::singleShot(m_dice.upTo(3s), this, [this, &party] {
        m_scene.note(party.label, &party == &m_world.server ? u"is restored"_s : u"is put back"_s);
        party.putBack(m_copies[party.label], m_dice.anyUpTo(5s));
        m_ledger.notePutBack(party);
        if (&party != &m_world.server)
            return;
        m_givingBackUntil = m_scene.elapsed() + GivingBack;
        // No mark of 0.1 proves a restore, so nothing else would let Dan in again.
        m_world.server.isRestoredByCommand = m_ledger.serverMayForgetDan && m_isUpgrade;
    });
}

void Mishaps::mishandleEnvelope() {
    for (qint64 left = 1 + m_dice.below(3); left > 0; --left) {
        m_handlings.resize(m_handlings.size() + m_dice.below(4));
        m_handlings.emplace_back(static_cast<Handling>(m_dice.below(4)));
    }
}

void Mishaps::toClient(Cable& cable, const QByteArray& frame) {
    std::optional<Handling> handling;
    if (frame[protocol::FrameHeaderSize - 1] == static_cast<char>(protocol::FrameType::Deliver) &&
        !m_handlings.empty()) {
        handling = m_handlings.front();
        m_handlings.pop_front();
    }
    if (handling)
        mishandle(cable, frame, *handling);
    else
        cable.down.push(frame);
}

void Mishaps::mishandle(Cable& cable, const QByteArray& frame, Handling handling) {
    const protocol::DeliverFrame deliver =
        *protocol::DeliverFrame::parse(ByteView(frame).sliced(protocol::FrameHeaderSize));
    const auto pushLater = [&] {
        QTimer::singleShot(m_dice.anyUpTo(5s), this, [&cable, frame] { cable.down.push(frame); });
    };
    if (handling != Handling::Repeat)
        m_ledger.noteLoss();
    switch (handling) {
    case Handling::Drop:
        m_scene.note(cable.owner.label, u"misses an envelope"_s);
        cable.up.push(protocol::AckFrame{{deliver.handle}}.encode());
        break;
    case Handling::Repeat:
        m_scene.note(cable.owner.label, u"gets an envelope twice"_s);
        cable.down.push(frame);
        pushLater();
        break;
    case Handling::Delay:
        m_scene.note(cable.owner.label, u"gets an envelope out of turn"_s);
        pushLater();
        break;
    case Handling::Garble:
        m_scene.note(cable.owner.label, u"gets a damaged envelope"_s);
        QByteArray envelope = deliver.envelope.toByteArray();
        mutableBytes(envelope)[m_dice.below(std::min<qsizetype>(envelope.size(), 256))] ^= 4U;
        cable.down.push(protocol::DeliverFrame{deliver.handle, envelope}.encode());
    }
}

} // namespace sotto::simulation
