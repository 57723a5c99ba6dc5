#include "server/routing/step_requests.h"

namespace sotto::server {

class StepRequests::StepJob final : public Job {
public:
    explicit StepJob(StepRequests& requests) : Job(Effect::Frees), m_requests(requests) {}

    void add(const SessionPtr& session, const Step& step) {
        Step& known = m_steps[session];
        known = {std::max(known.number, step.number), std::max(known.seenAt, step.seenAt)};
    }

    void run(Store& store) override {
        for (const auto& [session, step] : m_steps)
            store.steps().record(session->member().mailbox, step);
    }

    /// It does not go again by itself, or a server with a broken disk could never stop.
    void finish(bool done) override {
        if (done)
            return;
        for (const auto& [session, step] : m_steps)
            ++session->lostAcks;
        m_requests.m_refused.merge(m_steps);
        if (m_requests.m_node.jobs.hasWaitingJobs())
            m_requests.retry();
    }

private:
    StepRequests& m_requests;
    Steps m_steps;
};

void StepRequests::step(const Request& request, const QJsonObject& fields) {
    const qint64 number = fields["number"_L1].toInteger(-1);
    if (number < 0) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    qint64& highest = m_node.steps[request.session->member().mailbox];
    highest = std::max(highest, number);
    note(request.session, number);
    request.reply();
}

void StepRequests::devices(const Request& request) const {
    request.defer(
        m_node.jobs, Effect::Reads,
        [account = request.session->member().address.account](Store& store) -> Result<QJsonObject> {
            const auto client = store.accounts().find(account);
            if (!client)
                return ErrorCode::Removed;
            QJsonArray devices;
            for (const Device& device : client->devices) {
                devices.append(
                    QJsonObject{{u"device"_s, QString::number(device.id)},
                                {u"last_seen"_s, qint64{store.steps().of(device.mailbox).seenAt.count()}}});
            }
            return QJsonObject{{u"devices"_s, devices}};
        },
        std::identity());
}

void StepRequests::closed(const SessionPtr& session) {
    m_now = m_node.clock.now();
    refresh(session, 1s);
}

void StepRequests::note(const SessionPtr& session, qint64 number) {
    m_now = m_node.clock.now();
    session->seenAt = m_now;
    queue(session, {number, m_now});
}

void StepRequests::queue(const SessionPtr& session, const Step& step) {
    if (m_openBatch != m_node.jobs.batchesStarted()) {
        auto job = std::make_unique<StepJob>(*this);
        m_open = job.get();
        m_openBatch = m_node.jobs.batchesStarted();
        m_node.jobs.submitLazily(std::move(job));
    }
    m_open->add(session, step);
}

void StepRequests::retry() {
    for (const auto& [session, step] : std::exchange(m_refused, {}))
        queue(session, step);
}

} // namespace sotto::server
