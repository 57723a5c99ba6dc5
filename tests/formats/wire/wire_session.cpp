#include "tests/formats/wire/wire_session.h"

#include "client/core/model/account.h"
#include "common/protocol/frame.h"
#include "common/protocol/limits.h"
#include "profiling/harness/suite.h"
#include "tests/formats/wire/samples.h"
#include "tests/server/support/office.h"

namespace sotto::test {
namespace {

bench::ClientCredential credentialIn(const QString& profileFolder) {
    if (!QFile::exists(profileFolder))
        return {};
    const QTemporaryDir copy;
    bench::ensure(copyFolder(profileFolder, copy.filePath(u"profile"_s)), "The profile was not copied.");
    const auto profile = bench::valueOf(store::Profile::open(
        testCrypto(), copy.filePath(u"profile/profile.db"_s), SecretBytes::fromPassphrase(SamplePassphrase)));
    return bench::valueOf(profile->read([&](store::Transaction<> tx) -> Result<bench::ClientCredential> {
        const core::Account account = core::Account::load(tx);
        return bench::ClientCredential{account.certificate, account.signingKey.view().toByteArray()};
    }));
}

} // namespace

WireSession::WireSession(QString samples) : m_samples(std::move(samples)) {
    bench::ensure(copyFolder(m_samples + "/server"_L1, m_server.dataPath()) && m_server.start(),
                  "The server did not start on the sample data.");
}

void WireSession::send(const QString& name, ByteView frame) {
    connectionOf(name).queue(frame);
    connectionOf(name).flush();
}

std::optional<QByteArray> WireSession::receive(const QString& name, std::chrono::milliseconds patience) {
    bench::TlsClient& tls = connectionOf(name);
    for (const QDeadlineTimer deadline(patience);;) {
        if (const auto frame = bench::valueOf(protocol::peekFrame(tls.input, protocol::MaxFrameSize))) {
            QByteArray whole = tls.input.first(frame->wireSize());
            tls.input.remove(0, whole.size());
            return whole;
        }
        if (!tls.exchange(deadline))
            return std::nullopt;
    }
}

bench::TlsClient& WireSession::connectionOf(const QString& name) {
    if (!m_connections.contains(name))
        m_connections.try_emplace(name, m_server.port(), credentialIn(m_samples + u'/' + name));
    return m_connections.at(name);
}

} // namespace sotto::test
