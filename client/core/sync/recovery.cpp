#include "client/core/sync/recovery.h"

#include "client/core/model/back_off.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView SiblingsDueSetting("siblings due");
constexpr QLatin1StringView ColleaguesDueSetting("colleagues due");
constexpr auto FirstSiblingsWait = 30s;
constexpr auto LongestSiblingsWait = 24h;

} // namespace

Recovery::Recovery(const Context& context, Session& session, KeyPinning& pinning, const Managers& managers,
                   Changes& changes)
    : m_context(context), m_with(managers), m_changes(changes) {
    session.onLogin([this](Tx tx, const protocol::LoginReply& login) { atLogin(tx, login.wentBack); });
    m_with.catchUp.onSignOfLoss([this](Tx tx) { askSiblings(tx); });
    connect(&m_with.team, &TeamSync::caughtUp, this, &Recovery::greetColleaguesIfDue);
    connect(&changes, &Changes::teamChanged, this, [this] {
        if (m_with.team.isCaughtUp())
            greetColleaguesIfDue();
    });
    m_askAgain.setSingleShot(true);
    m_askAgain.callOnTimeout([this] {
        // If this fails, the next login asks.
        std::ignore = m_context.profile.write([this](Tx tx) -> Result<> {
            askSiblingsIfDue(tx);
            return {};
        });
    });
    pinning.onDevicesChanged([this](Tx tx, const store::Peer& peer, const protocol::DeviceList& before) {
        afterNewDevices(tx, peer, before);
    });
    changes.onGone(std::bind_front(&Recovery::afterGone, this));
    connect(&session, &Session::statusChanged, this, [this](const ConnectionStatus& status) {
        if (status.state == ConnectionStatus::State::Offline && status.cause &&
            status.cause->code == ErrorCode::Removed)
            afterShutOut();
    });
}

/// Signs of loss come in bursts, and anyone can cause one. So all but the first wait, and ever longer.
void Recovery::askSiblings(Tx tx) {
    if (!std::exchange(m_hasAskedSiblings, true)) {
        tx.settings().set(SiblingsDueSetting, {});
        m_with.siblings.askForAll(tx);
    } else if (tx.settings().get(SiblingsDueSetting).size() == 0) {
        tx.settings().set(SiblingsDueSetting, "yes");
        tx.afterCommit([this] {
            m_askAgain.start(backOff(m_context.crypto, m_repeats++, FirstSiblingsWait, LongestSiblingsWait));
        });
    }
}

void Recovery::askSiblingsIfDue(Tx tx) {
    m_hasAskedSiblings = false;
    if (tx.settings().get(SiblingsDueSetting).size() > 0)
        askSiblings(tx);
}

void Recovery::atLogin(Tx tx, bool serverWentBack) {
    m_askAgain.stop();
    m_repeats = 0;
    if (serverWentBack)
        m_with.repair.resendUnconfirmed(tx);
    const bool isBehind = m_with.catchUp.askIfDue(tx);
    if (isBehind)
        m_with.standby.takeOver(tx);
    // A restore has lost mail, and the steps by which a sibling would notice that it was put back.
    if (serverWentBack || isBehind)
        tx.settings().set(SiblingsDueSetting, "yes");
    askSiblingsIfDue(tx);
}

/// They answer no more questions, and their last messages may have left for only some of the user's devices.
void Recovery::afterGone(Tx tx, const protocol::AccountId& account) {
    if (const store::Peer peer = store::soundValue(tx.peers().find(account));
        peer.standing == store::Standing::Pinned) {
        if (tx.conversations().find(peer.name))
            m_with.siblings.introduce(tx, peer);
        m_with.siblings.askAbout(tx, peer.name);
    }
    for (const store::Conversation& conversation : tx.conversations().all()) {
        const auto group = GroupView::named(tx, conversation.name);
        if (!group || group->seatOf(account) == nullptr)
            continue;
        m_changes.noteGroup(tx, conversation.name);
        if (!group->room) {
            m_with.catchUp.review(tx, group->id);
            m_with.siblings.askAbout(tx, conversation.name);
        }
    }
}

void Recovery::afterPutBack(Tx tx) {
    m_with.repair.restartChannels(tx);
    m_with.catchUp.doubtAll(tx);
    m_with.catchUp.warnSiblings(tx);
    askSiblings(tx);
    tx.settings().set(ColleaguesDueSetting, "yes");
}

/// The copy may be older than some of them, so it waits for the team's records, and for their adoption.
void Recovery::greetColleaguesIfDue() {
    // If this fails, the next login tries again.
    std::ignore = m_context.profile.write([this](Tx tx) -> Result<> {
        if (tx.settings().get(ColleaguesDueSetting).size() > 0 &&
            protocol::isColleague(m_context.self(tx).role)) {
            tx.settings().set(ColleaguesDueSetting, {});
            m_with.repair.greetColleagues(tx);
        }
        return {};
    });
}

void Recovery::afterNewDevices(Tx tx, const store::Peer& peer, const protocol::DeviceList& before) {
    const auto isDropped = [&](const protocol::DeviceRecord& device) {
        return peer.devices.find(device.id) == nullptr;
    };
    if (peer.standing != store::Standing::Self) {
        if (peer.devices.primary != before.primary)
            m_with.catchUp.tellAll(tx, peer);
        // That device will send nothing again.
        if (std::ranges::any_of(before.devices, isDropped))
            askSiblings(tx);
    } else if (std::ranges::any_of(before.devices, isDropped)) {
        m_with.standby.takeOver(tx);
        m_with.siblings.askForAll(tx);
    } else if (m_hasAskedSiblings) {
        // A copy that was put back can be older than a sibling.
        m_with.siblings.askForAll(tx);
        m_with.catchUp.warnSiblings(tx);
    }
}

void Recovery::afterShutOut() {
    // The next attempt to log in makes up for a failure.
    std::ignore = m_context.profile.write([this](Tx tx) -> Result<> {
        m_with.repair.failUnsent(tx);
        return {};
    });
}

} // namespace sotto::core
