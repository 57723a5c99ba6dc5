#include "client/core/api/enrolment.h"

#include "client/core/enrol/device_joiner.h"
#include "client/core/enrol/joiner.h"
#include "client/core/enrol/recoverer.h"
#include "client/core/enrol/restorer.h"

namespace sotto::core {

Enrolment::Enrolment(const Environment& environment, std::shared_ptr<store::ProfileFolder> folder,
                     SecretBytes passphrase, std::chrono::milliseconds timeout, Callback<QString> done)
    : m_environment(environment), m_folder(std::move(folder)), m_passphrase(std::move(passphrase)),
      m_timeout(timeout), m_done(std::move(done)) {}

Enrolment::~Enrolment() = default;

bool Enrolment::isDeviceLink(const QString& pasted) {
    return protocol::InviteLink::isOfKind(pasted, protocol::InviteLink::Kind::Device);
}

bool Enrolment::isRecoveryLink(const QString& pasted) {
    return protocol::InviteLink::isOfKind(pasted, protocol::InviteLink::Kind::Recovery);
}

template <typename Maker, typename... Arguments>
void Enrolment::start(const Arguments&... arguments) {
    m_maker = std::make_unique<Maker>(m_environment, m_folder);
    connect(m_maker.get(), &ProfileMaker::progressed, this, &Enrolment::progressed);
    connect(m_maker.get(), &ProfileMaker::codeReady, this, &Enrolment::codeReady);
    static_cast<Maker&>(*m_maker).start(arguments..., std::move(m_passphrase), m_timeout, std::move(m_done));
}

void Enrolment::join(const QString& invite, const QString& name) {
    start<Joiner>(invite, name);
}

void Enrolment::link(const QString& link) {
    start<DeviceJoiner>(link);
}

void Enrolment::recover(const QString& link, const RecoveryChoice& choice) {
    start<Recoverer>(link, choice);
}

void Enrolment::restore(const QString& path, const QString& server) {
    start<Restorer>(path, server);
}

} // namespace sotto::core
