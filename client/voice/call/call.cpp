#include "client/voice/call/call.h"

#include "client/core/api/connectivity.h"

namespace sotto::voice {
namespace {

using Phase = CallStatus::Phase;
using Reason = CallEnd::Reason;

/// Keys are never sent again unasked, so a missing one is asked for: after this long, and ever more rarely.
constexpr std::chrono::milliseconds FirstChase = 2s;
constexpr std::chrono::milliseconds RarestChase = 32s;
/// Long enough for the others to notice a dead connection and make a new one.
constexpr auto LongestLoneliness = 90s;

} // namespace

Call::Call(const core::Environment& environment, core::Client& client, const QString& conversation,
           const std::optional<CallRef>& known, const DeviceFactory& makeDevice, const CallOptions& options)
    : m_environment(environment), m_client(client), m_options(options), m_known(known),
      m_status{conversation}, m_engine(environment.crypto, makeDevice, options.video) {
    connect(&m_engine, &Engine::reported, this, [this](const MediaReport& report) {
        m_report = report;
        publish();
    });
    connect(&client.callSignals(), &core::CallSignals::membersChanged, this, [this](const QString& changed) {
        if (changed == m_status.conversation)
            readMembers();
    });
    // Queued, so that the signals which were in the mailbox come first.
    connect(&client.connectivity(), &core::Connectivity::caughtUp, this, &Call::choose, Qt::QueuedConnection);
    connect(&m_chase, &QTimer::timeout, this, &Call::chaseKeys);
    connect(&m_loneliness, &QTimer::timeout, this, [this] {
        if (!m_seat || !m_seat->isTaken())
            end(Reason::Failed, Error{ErrorCode::Disconnected, {}});
        else
            end(m_hadCompany ? Reason::OthersLeft : Reason::NoAnswer);
    });
    m_loneliness.start(options.answerWait);
    QTimer::singleShot(0, this, &Call::choose);
}

Call::~Call() {
    // The seat goes first, so that those who then ask the server find it free.
    m_seat.reset();
    settleRing(core::CallOutcome::Missed);
    if (m_hadCompany)
        std::ignore = m_client.callSignals().addLength(
            conversation(),
            std::chrono::ceil<std::chrono::seconds>(m_environment.clock.now() - m_talkingSince));
    // If this fails, the server's roster tells them.
    if (m_announced)
        std::ignore =
            m_client.callSignals().broadcast(conversation(), m_keys->signal(Signal::Type::Bye).toJson());
}

void Call::choose() {
    if (m_keys || !m_client.connectivity().isCaughtUp())
        return;
    if (!m_known) {
        enter({m_environment.clock.now().count(), m_environment.crypto.randomId<protocol::CallId>()}, true);
        return;
    }
    peekAt(m_client, m_known->id, this, [this, asked = *m_known](const Result<int>& seats) {
        if (m_keys || seats.is(ErrorCode::Disconnected))
            return;
        if (seats && *seats > 0) {
            enter(asked, false);
            return;
        }
        if (m_known == asked)
            m_known.reset();
        choose();
    });
}

void Call::enter(const CallRef& call, bool ring) {
    if (m_over)
        return;
    m_mustRing = ring;
    m_announced = false;
    m_seat.reset();
    m_keys.emplace(
        m_environment.crypto, call, m_client.callSignals().self(),
        [this](const protocol::DeviceAddress& to, const Signal& signal) {
            // A key that could not be sent is asked for.
            std::ignore = m_client.callSignals().tell(conversation(), to, signal.toJson());
        },
        [this](std::function<void(Pipeline&)> work) { m_engine.post(std::move(work)); });
    m_seat.emplace(m_client, m_engine, call.id);
    connect(&*m_seat, &Seat::taken, this, &Call::announce);
    connect(&*m_seat, &Seat::refused, this, [this](const Error& cause) { end(Reason::Failed, cause); });
    connect(&*m_seat, &Seat::rosterChanged, this,
            [this](const std::vector<protocol::DeviceAddress>& devices) {
                m_keys->setSeated(devices);
                m_chase.start(FirstChase);
                publish();
            });
    readMembers();
}

void Call::announce() {
    if (m_over || std::exchange(m_announced, true))
        return;
    core::CallSignals& channels = m_client.callSignals();
    const QJsonObject signal = m_keys->signal(m_mustRing ? Signal::Type::Ring : Signal::Type::Hello).toJson();
    if (!m_mustRing) {
        if (const Result<> sent = channels.broadcast(conversation(), signal); !sent)
            end(Reason::Failed, sent.error());
    } else if (const Result<qint64> row = channels.ring(conversation(), signal)) {
        m_ringRow = *row;
    } else {
        end(Reason::Failed, row.error());
    }
}

void Call::settleRing(core::CallOutcome outcome) {
    // The row may have disappeared, and on a full disk it merely stays without an outcome.
    if (const qint64 row = std::exchange(m_ringRow, 0); row != 0)
        std::ignore = m_client.callSignals().setOutcome(row, outcome);
}

void Call::take(const core::CallSignal& envelope, const Signal& signal) {
    if (m_over)
        return;
    if (!m_keys) {
        if (signal.announcesCall())
            m_known = signal.call;
        return;
    }
    if (signal.call.id != m_keys->call().id) {
        if (signal.announcesCall())
            meetRival(envelope.from, signal.call);
        return;
    }
    // In a room, a stranger's name may be known only since their first message.
    if (const auto member = m_keys->roster().members.find(envelope.from.account);
        member != m_keys->roster().members.end() && member->second != envelope.name)
        readMembers();
    m_keys->take(envelope.from, signal);
    publish();

    // Between two people, the conversation has the other one's name.
    if (envelope.name != conversation() || !m_keys->roster().present().empty())
        return;
    if (signal.type == Signal::Type::Decline && !m_hadCompany) {
        settleRing(core::CallOutcome::Declined);
        end(Reason::Declined);
    } else if (signal.type == Signal::Type::Bye && !(m_options.outlastsOthers && m_hadCompany)) {
        end(Reason::OthersLeft);
    }
}

void Call::meetRival(const protocol::DeviceAddress& from, const CallRef& rival) {
    if (m_keys->call() < rival) {
        // Until then, the announcement that is still to come will do.
        if (m_announced)
            std::ignore = m_client.callSignals().tell(conversation(), from,
                                                      m_keys->signal(Signal::Type::Hello).toJson());
        return;
    }
    peekAt(m_client, rival.id, this, [this, rival](const Result<int>& seats) {
        if (seats && *seats > 0 && rival < m_keys->call())
            enter(rival, false);
    });
}

void Call::readMembers() {
    if (!m_keys)
        return;
    const auto members = m_client.callSignals().members(conversation());
    std::map<protocol::AccountId, QString> names;
    for (const core::Participant& member : members ? *members : QList<core::Participant>())
        names.emplace(member.account, member.name);
    m_keys->setMembers(std::move(names));
    for (const auto& [device, visit] : Roster::Visits(m_keys->roster().confirmed)) {
        if (m_client.callSignals().isUnlinked(device))
            m_keys->shutOut(device);
    }
    if (members)
        publish();
    else
        end(Reason::Failed, members.error());
}

void Call::chaseKeys() {
    // Blocking someone, or a change of their key, ends a call with them too.
    readMembers();
    const bool asked = m_keys->askForMissingKeys(m_report.voices);
    m_chase.start(asked ? std::min(m_chase.intervalAsDuration() * 2, RarestChase) : FirstChase);
}

void Call::publish() {
    if (m_over || !m_keys)
        return;
    const CallStatus before = m_status;
    m_status.others.clear();
    for (const auto& [device, visit] : m_keys->roster().present()) {
        const protocol::VoiceSource source = m_keys->sourceOf(device);
        const auto found = m_report.voices.find(source);
        const VoiceState voice = found == m_report.voices.end() ? VoiceState() : found->second;
        m_status.others.append({m_keys->roster().members.at(device.account), voice.heard, voice.speaking,
                                voice.muted, voice.poorLink, source, voice.offers});
    }
    std::ranges::stable_sort(m_status.others, {}, &Attendee::name);
    m_status.speaking = m_report.speaking;
    m_status.overUdp = m_report.overUdp;

    if (!m_status.others.isEmpty()) {
        if (!std::exchange(m_hadCompany, true))
            m_talkingSince = m_environment.clock.now();
        settleRing(core::CallOutcome::Answered);
        m_loneliness.stop();
    } else if (!m_loneliness.isActive() && !m_options.outlastsOthers) {
        m_loneliness.start(LongestLoneliness);
    }
    m_status.phase = phase();
    if (m_status != before)
        Q_EMIT statusChanged(m_status);
}

Phase Call::phase() const {
    if (!m_seat->isTaken())
        return m_hadCompany ? Phase::Reconnecting : Phase::Connecting;
    if (!m_status.others.isEmpty())
        return Phase::Talking;
    if (m_hadCompany)
        return Phase::Alone;
    return m_mustRing ? Phase::Calling : Phase::Connecting;
}

void Call::end(Reason reason, std::optional<Error> error) {
    if (!std::exchange(m_over, true))
        Q_EMIT over({conversation(), reason, std::move(error)});
}

} // namespace sotto::voice
