#include "client/core/enrol/keychain_request.h"

#include <QCoreApplication>
#include <QTimer>

#include <qt6keychain/keychain.h>

namespace sotto::core {
namespace {

/// The job deletes itself when it ends.
QKeychain::Job* newKeychainJob(KeychainRequest::Kind kind, const store::KeychainSecret& secret) {
    const QString service = u"Sotto"_s;
    if (kind == KeychainRequest::Kind::Read)
        return new QKeychain::ReadPasswordJob(service);
    if (kind == KeychainRequest::Kind::Erase)
        return new QKeychain::DeletePasswordJob(service);
    auto* job = new QKeychain::WritePasswordJob(service);
    job->setTextData(QString::fromLatin1(secret.view().toByteArray().toHex()));
    return job;
}

} // namespace

KeychainRequest::KeychainRequest(Kind kind, const store::KeychainSlot::Id& entry,
                                 store::KeychainSecret secret)
    : m_kind(kind), m_entry(entry), m_secret(std::move(secret)) {}

void KeychainRequest::start(Kind kind, const store::KeychainSlot::Id& entry, store::KeychainSecret secret,
                            std::chrono::milliseconds patience, QObject& receiver, Done done) {
    auto* request = new KeychainRequest(kind, entry, std::move(secret));
    const auto deliver = [done = std::move(done)](KeychainAnswer answer, const QByteArray& hexSecret) {
        QByteArray bytes = QByteArray::fromHex(hexSecret);
        Reader reader(bytes);
        const auto found = reader.secret<store::KeychainSecret>();
        wipe(bytes.data(), bytes.size());
        done(answer, reader.finished() ? &found : nullptr);
    };
    connect(request, &KeychainRequest::answered, &receiver, deliver,
            static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    request->moveToThread(QCoreApplication::instance()->thread());
    QMetaObject::invokeMethod(request, [request, patience] { request->run(patience); }, Qt::QueuedConnection);
}

void KeychainRequest::run(std::chrono::milliseconds patience) {
    QKeychain::Job* job = newKeychainJob(m_kind, m_secret);
    job->setKey("profile "_L1 + m_entry.toHex());
    job->setInsecureFallback(false);
    setParent(job);
    connect(job, &QKeychain::Job::finished, this, [this, job] {
        const bool done = job->error() == QKeychain::NoError ||
                          (m_kind == Kind::Erase && job->error() == QKeychain::EntryNotFound);
        const auto* read = qobject_cast<QKeychain::ReadPasswordJob*>(job);
        Q_EMIT answered(done ? KeychainAnswer::Done : KeychainAnswer::Refused,
                        done && read != nullptr ? read->textData().toLatin1() : QByteArray());
    });
    QTimer::singleShot(patience, this, [this] { Q_EMIT answered(KeychainAnswer::Silent, {}); });
    job->start();
}

} // namespace sotto::core
