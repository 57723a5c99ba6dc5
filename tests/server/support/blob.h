#pragma once

#include "common/protocol/file_requests.h"
#include "tests/server/support/office.h"

namespace sotto::test {

/// Stands for a sealed file: each chunk is filled with a byte of its own.
struct Blob {
    protocol::FileLayout layout;
    protocol::FileId id = testCrypto().randomId<protocol::FileId>();

    QJsonObject fields(qint64 first = 0, qint64 count = protocol::MaxChunksPerGet) const {
        return {{u"file"_s, id.toHex()}, {u"size"_s, layout.size}, {u"first"_s, first}, {u"count"_s, count}};
    }

    QByteArray frame(qint64 index) const {
        const QByteArray sealed(layout.sealedLength(index), static_cast<char>(id.bytes[0] + index));
        return protocol::ChunkFrame{id, static_cast<std::uint32_t>(index), sealed}.encode();
    }

    /// Sends those chunks, and gives the reply to `sync_file`.
    QJsonObject send(RawClient& client, qint64 first, qint64 end) const {
        for (qint64 index = first; index < end; ++index)
            client.tls.queue(frame(index));
        return client.ask(protocol::op::SyncFile, fields());
    }

    /// Resumes where the server has it. Gives the error, if any.
    QString upload(RawClient& client) const {
        const QJsonObject opened = client.ask(protocol::op::PutFile, fields());
        return errorOf(opened.contains("chunks"_L1)
                           ? send(client, opened["chunks"_L1].toInt(), layout.chunks())
                           : opened);
    }

    /// Asks for all of it at once.
    bool comesBackWhole(RawClient& client) const {
        QStringList requests;
        for (qint64 first = 0; first < layout.chunks(); first += protocol::MaxChunksPerGet)
            requests.append(client.request(protocol::op::GetFile, fields(first)));
        for (const QString& request : requests)
            client.awaitReply(request);
        const QByteArrayList chunks = std::exchange(client.chunks, {});
        bool same = chunks.size() == layout.chunks();
        for (qint64 index = 0; same && index < chunks.size(); ++index)
            same = chunks[index] == frame(index).sliced(protocol::FrameHeaderSize);
        return same;
    }
};

inline constexpr qint64 OneChunk = protocol::FileLayout::PlainChunk;

} // namespace sotto::test
