#include "client/core/transfer/upload.h"

#include "client/core/transfer/remarks.h"

#include <QLocale>

namespace sotto::core {
namespace {

/// The most that waits in memory for the network.
constexpr qint64 UploadBacklog = qint64{512} * 1024;
/// Between two turns of the event loop, which sends pings and notices a cancellation.
constexpr int ChunksPerTurn = 8;
// A cut link loses what was sent since the last sync. Their replies also show that a slow link is alive.
constexpr qint64 ChunksPerSync = 512;
constexpr auto SyncInterval = 1s;

} // namespace

Upload::Upload(const Environment& environment, const Account& account, const store::StoredUpload& upload,
               QString companion, QString keepAt)
    : FileTask(environment, account), m_upload(upload.clone()), m_companion(std::move(companion)),
      m_keepAt(std::move(keepAt)), m_layout{upload.size} {
    m_pump.setSingleShot(true);
    connect(&m_pump, &QTimer::timeout, this, &Upload::pump);
}

void Upload::begin() {
    auto source = openChunkSource(crypto(), m_upload, m_companion, m_keepAt);
    if (!source) {
        finish(source.error());
        return;
    }
    m_source = std::move(*source);
    connectToServer();
}

void Upload::proceed() {
    m_next.reset();
    ask(protocol::op::PutFile, {{u"file"_s, m_upload.file.toHex()}, {u"size"_s, m_upload.size}},
        [this](const Result<QJsonObject>& reply) { handleOpened(reply); });
}

void Upload::handleOpened(const Result<QJsonObject>& reply) {
    const qint64 stored = reply ? reply->value("chunks"_L1).toInteger(-1) : 0;
    if (reply.is(ErrorCode::FileTooLarge)) {
        refuseAsTooLarge();
    } else if (!reply) {
        stumble(reply.error());
    } else if (stored < 0 || stored > m_layout.chunks()) {
        finish(ErrorCode::Malformed);
    } else if (!m_source->accountsFor(stored)) {
        finish(ErrorCode::Damaged);
    } else {
        m_next = m_syncAsked = m_durable = stored;
        m_nextSync = {};
        pump();
    }
}

void Upload::refuseAsTooLarge() {
    ask(protocol::op::FileLimits, {}, [this](const Result<QJsonObject>& limits) {
        stumble(limits ? Error{ErrorCode::FileTooLarge, sizeInWords(limits->value("max_size"_L1).toInteger())}
                       : limits.error());
    });
}

void Upload::refill() {
    if (!m_pump.isActive())
        m_pump.start();
}

void Upload::pump() {
    if (connection() == nullptr || !m_next)
        return;
    const auto hasWork = [this] {
        return m_source->firstUnread() < *m_next ||
               (*m_next < m_layout.chunks() && connection()->backlog() < UploadBacklog);
    };
    for (int turn = 0; turn < ChunksPerTurn && hasWork(); ++turn) {
        if (const auto sent = sendNext(); !sent) {
            finish(sent.error());
            return;
        }
        report(std::min(*m_next * protocol::FileLayout::PlainChunk, m_layout.size));
    }
    syncIfDue();

    if (hasWork()) {
        m_pump.start();
    } else if (m_durable == m_layout.chunks()) {
        const auto hash = m_source->finish();
        finish(hash ? Result<FileTaskResult>(FileTaskResult{*hash}) : hash.error());
    }
}

Result<> Upload::sendNext() {
    // After a restart, the chunks that the server has are read first, for the hash, and not sent.
    const qint64 index = std::min(m_source->firstUnread(), *m_next);
    const auto sealed = m_source->read(index);
    if (!sealed)
        return sealed.error();
    if (index == *m_next) {
        const protocol::ChunkFrame chunk{m_upload.file, static_cast<std::uint32_t>(index), *sealed};
        connection()->send(chunk.encode());
        ++*m_next;
    }
    return {};
}

void Upload::syncIfDue() {
    const qint64 sent = *m_next;
    const bool due =
        sent == m_layout.chunks() || sent - m_syncAsked >= ChunksPerSync || m_nextSync.hasExpired();
    if (!due || sent == m_syncAsked)
        return;
    m_syncAsked = sent;
    m_nextSync.setRemainingTime(SyncInterval);
    ask(protocol::op::SyncFile, {{u"file"_s, m_upload.file.toHex()}},
        [this, sent](const Result<QJsonObject>& reply) {
            if (!reply) {
                // UnknownFile: the server has closed the file, and opens it again on a new connection.
                stumble(reply.is(ErrorCode::UnknownFile) ? Error{ErrorCode::Disconnected, {}}
                                                         : reply.error());
            } else if (reply->value("chunks"_L1).toInteger() < sent) {
                finish(ErrorCode::Malformed);
            } else {
                m_durable = std::max(m_durable, sent);
                pump();
            }
        });
}

e2ee::FileBody toFileBody(const store::StoredUpload& upload, const crypto::Digest& sha256) {
    const e2ee::FileDetails details = decodeRemarks(upload.remarks).details;
    return {.file = upload.file,
            .key = upload.key.view().toByteArray(),
            .size = upload.size,
            .sha256 = sha256,
            .name = upload.name,
            .width = upload.width,
            .height = upload.height,
            .details = details != e2ee::FileDetails() ? std::optional(details) : std::nullopt};
}

} // namespace sotto::core
