#include "server/storage/postgres/bucket_chunk_store.h"

#include "server/storage/s3/in_background.h"

namespace sotto::server {
namespace {

using protocol::FileId;
using protocol::FileLayout;

constexpr qint64 ChunksPerPart = 64;
constexpr int BucketThreads = 8;
constexpr qint64 MostUnsentBytes = 16 * ChunksPerPart * FileLayout::SealedChunk;
constexpr auto UploadLife = 1h;

bool allSucceed(std::span<const std::shared_future<Result<>>> outcomes) {
    return std::ranges::count_if(outcomes, [](const auto& outcome) { return !outcome.get(); }) == 0;
}

} // namespace

BucketChunkStore::BucketChunkStore(PostgresStore& store, Bucket bucket, const crypto::Provider& crypto)
    : m_store(store), m_bucket(std::move(bucket)), m_crypto(crypto) {
    m_threads.setMaxThreadCount(BucketThreads);
}

/// A node can start while S3 is away, and so with a wrong URL.
Result<> BucketChunkStore::isOurs() {
    if (const auto marked = m_hasSeenMark ? Result<>() : m_bucket.findMark(); !marked)
        return Error{ErrorCode::Storage, marked.error().detail};
    m_hasSeenMark = true;
    return {};
}

bool BucketChunkStore::create(const FileRecord& file) {
    drop(file.id);
    if (!isOurs() ||
        !eraseObjects([&] { return m_store.parts().condemn(file.id, PartTable::Scope::Unadopted); }))
        return false;
    m_uploads.insert(
        file.id,
        {.claim = file, .first = file.chunks, .next = file.chunks, .abandoned = QDeadlineTimer(UploadLife)});
    return true;
}

qint64 BucketChunkStore::count(const FileClaim& file) {
    // If PostgreSQL is away, the next step fails for that reason, and not as if the chunks were lost.
    qint64 chunks = file.layout.chunks();
    std::ignore = m_store.joinOrRead([&] { chunks = m_store.parts().adoptedChunks(file.id); });
    return chunks;
}

bool BucketChunkStore::write(const FileClaim& file, const protocol::ChunkFrame& chunk) {
    const auto upload = m_uploads.find(file.id);
    if (upload == m_uploads.end() || upload->claim.owner != file.owner || upload->next != chunk.index)
        return false;
    ++upload->next;
    upload->abandoned.setRemainingTime(UploadLife);
    // Whoever has filled one part will fill the next.
    if (upload->unsent.isEmpty() && !upload->parts.empty())
        upload->unsent.reserve(ChunksPerPart * FileLayout::SealedChunk);
    upload->unsent.append(chunk.sealed);
    m_unsentBytes += chunk.sealed.size();
    const bool isDue = upload->unsent.size() >= ChunksPerPart * FileLayout::SealedChunk;
    if (isDue || m_unsentBytes <= MostUnsentBytes)
        return !isDue || send(*upload);
    // The one that has been idle for longest. If that fails, its own sync() does.
    send(*std::ranges::min_element(m_uploads, {}, [](const Upload& each) {
        return each.unsent.isEmpty() ? QDeadlineTimer(QDeadlineTimer::Forever) : each.abandoned;
    }));
    return true;
}

/// After a failure the upload is gone.
bool BucketChunkStore::send(Upload& upload) {
    if (upload.unsent.isEmpty())
        return true;
    const qint64 chunks = (upload.unsent.size() + FileLayout::SealedChunk - 1) / FileLayout::SealedChunk;
    const Part part{m_crypto.randomId<PartId>(), upload.next - chunks, upload.next};
    bool isAnnounced = false;
    if (!m_store.joinOrWrite([&] { isAnnounced = m_store.parts().announce(upload.claim, part); }) ||
        !isAnnounced) {
        drop(FileId(upload.claim.id));
        return false;
    }
    for (; m_sendings.size() >= BucketThreads / 2; m_sendings.pop_front())
        m_sendings.front().wait();
    m_unsentBytes -= upload.unsent.size();
    m_sendings.push_back(inBackground(m_threads, [this, part, bytes = std::exchange(upload.unsent, {})] {
        return m_bucket.put(part.id.toHex(), bytes);
    }));
    upload.parts.push_back(part.id);
    upload.sendings.push_back(m_sendings.back());
    return true;
}

bool BucketChunkStore::sync(const FileId& file) {
    const auto upload = m_uploads.find(file);
    return upload != m_uploads.end() && send(*upload) && allSucceed(upload->sendings);
}

bool BucketChunkStore::adopt(const FileId& file, qint64 first, qint64 end) {
    const auto upload = m_uploads.find(file);
    if (upload == m_uploads.end() || upload->first != first || upload->next != end ||
        m_store.parts().adoptedChunks(file) != first || !m_store.parts().adopt(upload->parts))
        return false;
    upload->first = end;
    upload->parts.clear();
    upload->sendings.clear();
    if (end == upload->claim.layout.chunks())
        drop(file);
    return true;
}

void BucketChunkStore::drop(const FileId& file) {
    const Upload upload = m_uploads.take(file);
    m_unsentBytes -= upload.unsent.size();
    for (const auto& sending : upload.sendings)
        sending.wait();
    m_reader.forget(file);
}

Result<> BucketChunkStore::read(const FileClaim& file, qint64 index, MutableBytes sealed) {
    if (auto marked = isOurs(); !marked)
        return marked;
    return m_reader.read(file, index, sealed);
}

bool BucketChunkStore::erase(const FileId& file) {
    drop(file);
    return eraseObjects([&] { return m_store.parts().condemn(file, PartTable::Scope::All); });
}

/// It stops at the first round that fails, and tidy() takes up the rest.
bool BucketChunkStore::eraseObjects(const std::function<std::vector<PartId>()>& choose) {
    std::vector<PartId> parts;
    if (!m_store.joinOrWrite([&] { parts = choose(); }))
        return false;
    for (std::span<const PartId> left = parts; !left.empty();) {
        const auto round = left.first(std::min<std::size_t>(left.size(), BucketThreads));
        std::vector<std::shared_future<Result<>>> outcomes;
        for (const PartId& part : round)
            outcomes.push_back(
                inBackground(m_threads, [this, part] { return m_bucket.erase(part.toHex()); }));
        if (!allSucceed(outcomes) || !isOurs() ||
            !m_store.joinOrWrite([&] { m_store.parts().forget(round); }))
            return false;
        left = left.subspan(round.size());
    }
    return true;
}

std::vector<FileId> BucketChunkStore::all() {
    return m_store.parts().filesWithoutRecord();
}

bool BucketChunkStore::tidy() {
    for (const FileId& file : m_uploads.keys()) {
        if (m_uploads[file].abandoned.hasExpired())
            drop(file);
    }
    m_reader.dropStaleFetches();
    return eraseObjects([this] { return m_store.parts().condemned(); });
}

} // namespace sotto::server
