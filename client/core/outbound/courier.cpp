#include "client/core/outbound/courier.h"

#include "client/core/model/back_off.h"
#include "client/core/model/peers.h"

namespace sotto::core {
namespace {

using protocol::SendStatus;
using store::PeerDevice;

constexpr std::size_t MaxEnvelopesInFlight = 1024;
constexpr qsizetype MaxBytesInFlight = qsizetype{4} * 1024 * 1024;
/// What one lane sends before the next has its turn.
constexpr int EnvelopesPerTurn = 32;
constexpr auto FirstLaneWait = 1s;
constexpr auto LongestLaneWait = 30s;
/// After this many on one connection, each further channel to a device waits, so that two sides that cannot
/// read each other do not spin.
constexpr int PromptChannels = 8;

ErrorCode causeOf(SendStatus status) {
    switch (status) {
    case SendStatus::StaleDeviceList: return ErrorCode::ForkedDeviceList;
    case SendStatus::MailboxFull: return ErrorCode::MailboxFull;
    case SendStatus::UnknownRecipient: return ErrorCode::UnknownUser;
    default: return ErrorCode::ServerStorage;
    }
}

} // namespace

Courier::Courier(const Context& context, Session& session, DirectoryLog& log, KeyLookup& keys,
                 Channels& channels, Outbox& outbox, StepCounter& steps, Changes& changes)
    : m_context(context), m_session(session), m_log(log), m_keys(keys), m_channels(channels),
      m_outbox(outbox), m_steps(steps), m_changes(changes) {
    m_pump.setSingleShot(true);
    connect(&m_pump, &QTimer::timeout, this, &Courier::pump);
    outbox.onSealing([this](store::Transaction<> tx) { m_steps.advance(tx); });
    connect(&outbox, &Outbox::filled, this, &Courier::wake);
    connect(&log, &DirectoryLog::cleared, &m_pump, qOverload<>(&QTimer::start));
    connect(&session, &Session::wentOnline, this, &Courier::begin);
    connect(&session, &Session::wentOffline, this, &Courier::reset);
    connect(&session, &Session::frameReceived, this, &Courier::handleStored);
}

bool Courier::isIdle() const {
    return m_log.isClear() && m_inFlight.empty() && !m_pump.isActive() &&
           std::ranges::none_of(m_lanes, [](const auto& lane) { return lane.second.opening; });
}

std::optional<Error> Courier::holdUp(const QString& name) const {
    const auto held = m_context.profile.read([&](Tx tx) -> Result<> {
        const auto known = conversationNamed(tx, m_context, name);
        const auto conversation = known ? tx.conversations().find(*known) : std::nullopt;
        for (const PeerDevice& to : tx.deliveries().awaited(conversation ? conversation->id : -1)) {
            if (to.peer == 0)
                return ErrorCode::CatchingUp;
            if (const store::Peer peer = tx.peers().get(to.peer); awaitsTrust(peer))
                return Error{ErrorCode::KeyChanged, peer.name};
            if (const auto lane = m_lanes.find(to); lane != m_lanes.end() && lane->second.holdUp)
                return *lane->second.holdUp;
        }
        return {};
    });
    return held ? std::nullopt : std::optional(held.error());
}

void Courier::begin() {
    m_retries = std::make_unique<QObject>();
    const auto found = m_context.profile.read([this](Tx tx) -> Result<> {
        for (const store::Stage stage : {store::Stage::Queued, store::Stage::Waiting}) {
            for (const PeerDevice& to : tx.deliveries().devicesAt(stage))
                wake(to);
        }
        return {};
    });
    m_pump.start();
    if (!found)
        m_session.fail(found.error());
}

void Courier::reset() {
    m_pump.stop();
    m_retries.reset();
    m_lanes.clear();
    m_inFlight.clear();
    m_bytesInFlight = 0;
}

void Courier::wake(const PeerDevice& to) {
    if (!m_session.isOnline())
        return;
    m_lanes[to].mayHaveMore = true;
    m_pump.start();
}

bool Courier::hasRoom() const {
    return m_inFlight.size() < MaxEnvelopesInFlight && m_bytesInFlight < MaxBytesInFlight;
}

void Courier::pump() {
    if (!m_log.isClear())
        return;
    m_steps.report();
    const auto pumped = m_context.profile.readOnce([this](Tx tx) -> Result<> {
        const LogView view = LogView::load(tx);
        for (bool sent = true; std::exchange(sent, false);) {
            for (auto& [to, lane] : m_lanes) {
                if (lane.canSend() && hasRoom()) {
                    sendSome(tx, view, to, lane);
                    sent = true;
                }
            }
        }
        return {};
    });
    if (!pumped)
        m_session.fail(pumped.error());
    else if (isIdle())
        Q_EMIT idle();
}

void Courier::sendSome(Tx tx, const LogView& view, const PeerDevice& to, Lane& lane) {
    store::DeliveryStore deliveries = tx.deliveries();
    const store::Peer peer = tx.peers().get(to.peer);
    lane.name = peer.name;
    if (view.awaitsListOf(peer) && !peer.gone && peer.devices.find(to.device) != nullptr) {
        lane.opening = true;
        awaitDevices(peer.account, to);
        return;
    }

    const int most = lane.isTrying() ? 1 : EnvelopesPerTurn;
    const auto envelopes = deliveries.queuedAfter(to, lane.cursor, most);
    for (const store::QueuedEnvelope& envelope : envelopes) {
        const auto header = store::soundValue(protocol::EnvelopeHeader::parse(envelope.bytes));
        const bool resume = std::exchange(lane.refused, false);
        m_session.send(protocol::SendFrame{peer.devices.number, envelope.bytes, resume}.encode());
        m_inFlight.push_back({to, envelope.id, header.id, peer.devices.number, envelope.bytes.size()});
        m_bytesInFlight += envelope.bytes.size();
        lane.cursor = envelope.id;
        ++lane.inFlight;
    }
    if (std::ssize(envelopes) == most)
        return;
    lane.mayHaveMore = false;
    if (!deliveries.waiting(to, 1, !awaitsTrust(peer)).empty())
        openChannel(peer, to, lane);
}

void Courier::openChannel(const store::Peer& peer, const PeerDevice& to, Lane& lane) {
    lane.opening = true;
    if (to.device == 0) {
        refreshDevices(peer.account, to);
        return;
    }
    const auto wait =
        ++lane.channelsOpened > PromptChannels
            ? backOff(m_context.crypto, lane.channelsOpened - PromptChannels, 100ms, LongestLaneWait)
            : 0ms;
    QTimer::singleShot(wait, m_retries.get(), [this, to, account = peer.account] {
        const QJsonObject fields = protocol::FetchPrekeysRequest{{account, to.device}}.toJson();
        m_session.request(
            protocol::op::FetchPrekeys, fields, [this, to, account](const Result<QJsonObject>& reply) {
                if (reply.is(ErrorCode::UnknownUser) || reply.is(ErrorCode::UnknownDevice) ||
                    reply.is(ErrorCode::Removed))
                    refreshDevices(account, to);
                else
                    finishOpening(to, reply ? useBundle(to, protocol::PrekeyBundle::fromJson(*reply))
                                            : reply.error());
            });
    });
}

/// Taking a newer device list moves all that waits in this lane to the right ones.
void Courier::refreshDevices(const protocol::AccountId& account, const PeerDevice& to) {
    m_keys.lookUp(account, [this, to](const Result<Contact>& found) {
        if (!found && !found.is(ErrorCode::UnknownUser) && !found.is(ErrorCode::Removed)) {
            finishOpening(to, found.error());
            return;
        }
        bool postponed = false;
        finishOpening(to, m_context.profile.write([&](Tx tx) -> Result<> {
            const store::Peer peer = tx.peers().get(to.peer);
            if (peer.gone && to.device == 0) {
                // Only the copies that are kept for it wait here. The next login asks again.
                m_outbox.postpone(tx, peer);
                tx.afterCommit([&postponed] { postponed = true; });
            } else if (found.is(ErrorCode::Removed)) {
                return giveUpOn(tx, peer);
            } else if (peer.standing == store::Standing::Unresolved) {
                // An account that an admin made up must not hold up a group's messages. One that a restored
                // server has forgotten gets them when MemberResolver finds it again.
                m_outbox.postpone(tx, peer);
                tx.afterCommit([&postponed] { postponed = true; });
            } else if (to.device == 0 ? !found : peer.devices.find(to.device) != nullptr) {
                return ErrorCode::UnknownUser;
            }
            return {};
        }));
        if (postponed)
            m_lanes[to].mayHaveMore = false;
    });
}

/// One of that account's devices has named a newer list, which may drop a stolen one.
void Courier::awaitDevices(const protocol::AccountId& account, const PeerDevice& to) {
    m_keys.lookUp(account, [this, to](const Result<Contact>& found) {
        if (!found && !found.is(ErrorCode::Removed)) {
            finishOpening(to, found.error());
            return;
        }
        finishOpening(to, m_context.profile.write([&](Tx tx) -> Result<> {
            const store::Peer peer = tx.peers().get(to.peer);
            if (!found)
                return giveUpOn(tx, peer);
            return LogView::load(tx).awaitsListOf(peer) ? ErrorCode::DevicesWithheld : Result<>();
        }));
    });
}

void Courier::finishOpening(const PeerDevice& to, const Result<>& outcome) {
    if (outcome.is(ErrorCode::Disconnected))
        return;
    m_lanes[to].opening = false;
    if (!outcome)
        hold(to, outcome.error());
    wake(to);
}

Result<> Courier::giveUpOn(Tx tx, store::Peer peer) {
    // The user has just logged in, so that is a lie.
    if (peer.standing == store::Standing::Self)
        return ErrorCode::Removed;
    const bool isNews = !peer.gone;
    peers::setGone(tx, peer, true);
    m_outbox.abandon(tx, peer);
    m_keys.recheck(peer.name);
    if (isNews)
        m_changes.noteGone(tx, peer.account);
    return {};
}

Result<> Courier::useBundle(const PeerDevice& to, const protocol::PrekeyBundle& bundle) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        const store::Peer peer = tx.peers().get(to.peer);
        const protocol::DeviceRecord* device = peer.devices.find(to.device);
        auto opened = device != nullptr ? m_channels.open(tx, peer, *device, bundle) : Result<>();
        if (opened)
            m_outbox.seal(tx, to);
        return opened;
    });
}

void Courier::handleStored(const protocol::Frame& frame) {
    if (frame.type != protocol::FrameType::Stored)
        return;
    const auto applied = m_context.profile.writeOnce([&](Tx tx) -> Result<> {
        const auto stored = protocol::StoredFrame::parse(frame.body);
        if (!stored)
            return ErrorCode::Malformed;
        for (const protocol::StoredFrame::Answer& answer : stored->answers) {
            if (auto one = applyAnswer(tx, answer); !one)
                return one;
        }
        m_session.saveMark(tx, stored->mark);
        return {};
    });
    if (applied)
        m_pump.start();
    else
        m_session.fail(applied.error());
}

Result<> Courier::applyAnswer(Tx tx, const protocol::StoredFrame::Answer& answer) {
    if (m_inFlight.empty() || m_inFlight.front().id != answer.envelope)
        return ErrorCode::Malformed;
    const InFlight sent = m_inFlight.front();
    m_inFlight.pop_front();
    m_bytesInFlight -= sent.size;
    Lane& lane = m_lanes[sent.to];
    --lane.inFlight;

    if (answer.status == SendStatus::Stored) {
        lane.failures = 0;
        if (const auto delivery = tx.deliveries().markStored(sent.envelope, m_context.today()))
            m_outbox.settle(tx, *delivery);
    } else if (!std::exchange(lane.refused, true)) {
        lane.cursor = sent.envelope - 1;
        lane.mayHaveMore = true;
        handleRefusal(tx, sent, answer.status);
    }
    return {};
}

void Courier::handleRefusal(Tx tx, const InFlight& sent, SendStatus status) {
    const store::Peer peer = tx.peers().get(sent.to.peer);
    if (peer.devices.find(sent.to.device) == nullptr)
        return;
    if (status == SendStatus::RecipientRemoved) {
        if (const auto givenUp = giveUpOn(tx, peer); !givenUp)
            hold(sent.to, givenUp.error());
    } else if (status != SendStatus::StaleDeviceList || peer.devices.number == sent.listNumber) {
        hold(sent.to, {causeOf(status), {}});
    }
}

void Courier::hold(const PeerDevice& to, const Error& cause) {
    Lane& lane = m_lanes[to];
    const Error named{cause.code, cause.detail.isEmpty() ? lane.name : cause.detail};
    lane.holdUp = named;
    if (cause.code == ErrorCode::UnknownUser)
        m_keys.recheck(lane.name);
    if (lane.failures == 0)
        QTimer::singleShot(0, &m_changes, [this, named] { Q_EMIT m_changes.problem(named); });
    QTimer::singleShot(backOff(m_context.crypto, lane.failures++, FirstLaneWait, LongestLaneWait),
                       m_retries.get(), [this, to] {
                           m_lanes[to].holdUp.reset();
                           wake(to);
                       });
}

} // namespace sotto::core
