#include "client/core/inbound/inbox.h"

#include "client/core/model/limits.h"
#include "client/core/outbound/former_devices.h"
#include "common/protocol/relay.h"

#include <ranges>

namespace sotto::core {
namespace {

/// The server's answer settles that this sender cannot be authenticated, now or later.
bool rulesOutSender(ErrorCode code) {
    return code == ErrorCode::UnknownUser || code == ErrorCode::IsYourself || code == ErrorCode::Malformed ||
           code == ErrorCode::BadKey || code == ErrorCode::BadSignature ||
           code == ErrorCode::ForkedDeviceList || code == ErrorCode::NewerFormat ||
           code == ErrorCode::NotVouchedFor;
}

} // namespace

Inbox::Inbox(const Context& context, Session& session, KeyLookup& keys, RemovedSenders& removed,
             Changes& changes, const EnvelopeOpener::Managers& managers)
    : m_context(context), m_session(session), m_keys(keys), m_removed(removed), m_changes(changes),
      m_managers(managers) {
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &Inbox::takeIn);
    connect(&session, &Session::wentOnline, this, &Inbox::listen);
    connect(&session, &Session::wentOffline, this, &Inbox::reset);
    // An event may drop a device, which is then forgotten as soon as the mailbox is empty.
    connect(&session, &Session::eventReceived, &m_timer, qOverload<>(&QTimer::start));
    connect(&managers.outbox, &Outbox::leftQuestions, &m_timer, qOverload<>(&QTimer::start));
    connect(&session, &Session::frameReceived, this, &Inbox::handleDeliver);
}

void Inbox::listen() {
    m_session.request(protocol::op::Listen, {}, [this](const Result<QJsonObject>& reply) {
        if (reply) {
            m_backlog = std::ssize(m_arrivals);
            m_timer.start();
        } else if (!reply.is(ErrorCode::Disconnected)) {
            m_session.fail(reply.error());
        }
    });
}

void Inbox::reset() {
    m_timer.stop();
    m_arrivals.clear();
    m_backlog.reset();
    m_lookingUp = false;
    m_caughtUp = false;
}

void Inbox::handleDeliver(const protocol::Frame& frame) {
    if (frame.type != protocol::FrameType::Deliver)
        return;
    const auto deliver = protocol::DeliverFrame::parse(frame.body);
    if (!deliver) {
        m_session.fail({ErrorCode::Malformed, {}});
        return;
    }
    // A transient one is for Typing.
    if (deliver->handle == 0)
        return;
    m_arrivals.push_back({deliver->handle, deliver->envelope.toByteArray()});
    if (!m_timer.isActive())
        m_timer.start();
}

void Inbox::takeIn() {
    if (m_lookingUp)
        return;
    protocol::AckFrame ack;
    const auto stored = m_context.profile.write([&](Tx tx) -> Result<> {
        ack.handles.clear();
        EnvelopeOpener opener(m_context, m_managers);
        for (const Arrival& arrival : m_arrivals | std::views::take(MaxBatch)) {
            if (!opener.take(tx, arrival.envelope)) {
                if (!arrival.lookedUp)
                    break;
                opener.giveUp(tx, arrival.envelope);
            }
            ack.handles.push_back(arrival.handle);
        }
        opener.finish(tx);
        if (!ack.handles.empty())
            m_managers.steps.advance(tx);
        if (m_backlog && ack.handles.size() == m_arrivals.size()) {
            FormerDevices::forgetAll(tx);
            m_managers.outbox.closeQuestions(tx);
        }
        return {};
    });
    if (!stored) {
        giveUp(stored.error());
        return;
    }

    const qsizetype taken = std::ssize(ack.handles);
    if (taken > 0) {
        m_managers.steps.report();
        m_session.send(ack.encode());
    }
    m_arrivals.erase(m_arrivals.begin(), m_arrivals.begin() + taken);
    if (taken == MaxBatch)
        m_timer.start();
    else if (!m_arrivals.empty())
        lookUpSender();

    if (m_backlog && !m_caughtUp) {
        *m_backlog -= taken;
        m_caughtUp = *m_backlog <= 0;
        if (m_caughtUp)
            Q_EMIT caughtUp();
    }
}

void Inbox::lookUpSender() {
    m_lookingUp = true;
    const auto header =
        protocol::EnvelopeHeader::parse(m_arrivals.front().envelope).value_or(protocol::EnvelopeHeader());
    m_keys.lookUp(header.from, [this, sender = header.from](const Result<Contact>& found) {
        if (found.is(ErrorCode::Removed))
            m_removed.lookUp(sender, std::bind_front(&Inbox::endLookUp, this));
        else
            endLookUp(found ? Result<>() : found.error());
    });
}

void Inbox::endLookUp(const Result<>& outcome) {
    if (outcome.is(ErrorCode::Disconnected))
        return;
    if (!outcome && !rulesOutSender(outcome.error().code)) {
        giveUp(outcome.error());
        return;
    }
    if (outcome.is(ErrorCode::ForkedDeviceList) || outcome.is(ErrorCode::NotVouchedFor))
        Q_EMIT m_changes.problem(outcome.error());
    m_lookingUp = false;
    m_arrivals.front().lookedUp = true;
    m_timer.start();
}

void Inbox::giveUp(const Error& cause) {
    Q_EMIT m_changes.problem(cause);
    m_session.fail(cause);
}

} // namespace sotto::core
