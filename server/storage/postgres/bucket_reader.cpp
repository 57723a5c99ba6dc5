#include "server/storage/postgres/bucket_reader.h"

#include "server/storage/s3/in_background.h"

namespace sotto::server {
namespace {

constexpr std::size_t MostFetches = 24;
constexpr auto FetchLife = 5s;

} // namespace

using protocol::FileLayout;

Result<> BucketReader::read(const FileClaim& file, qint64 index, MutableBytes sealed) {
    const auto found = fetchOf(file, index);
    if (!found)
        return found.error();
    Fetch& fetch = **found;
    // Whoever reads on past the first request of a part will want the next.
    if (fetch.following && index - fetch.chunks.first >= protocol::MaxChunksPerGet && hasRoomForFetch()) {
        const Part next = *std::exchange(fetch.following, {});
        startFetch(file, next, next.first, next.end);
    }
    const Result<QByteArray> bytes = fetch.bytes.get();
    fetch.stale.setRemainingTime(bytes && index + 1 < fetch.chunks.end ? FetchLife : 0s);
    const qint64 offset = (index - fetch.chunks.first) * FileLayout::SealedChunk;
    if (!bytes || offset + std::ssize(sealed) > bytes->size())
        return bytes ? Error{ErrorCode::UnknownFile, {}} : bytes.error();
    std::memcpy(sealed.data(), bytes->constData() + offset, sealed.size());
    return {};
}

/// With too many readers to keep the rest of a part for each, it fetches what one request can ask for.
Result<BucketReader::Fetch*> BucketReader::fetchOf(const FileClaim& file, qint64 index) {
    dropStaleFetches();
    const auto found = std::ranges::find_if(m_fetches, [&](const Fetch& fetch) {
        return fetch.file == file.id && fetch.chunks.first <= index && index < fetch.chunks.end;
    });
    Fetch* fetch = found != m_fetches.end() ? &*found : nullptr;
    if (fetch != nullptr && index > fetch->chunks.first)
        return fetch;

    std::vector<Part> parts;
    if (!m_store.joinOrRead([&] { parts = m_store.parts().from(file.id, index); }))
        return ErrorCode::ServerStorage;
    if (parts.empty() || parts.front().first > index)
        return ErrorCode::UnknownFile;
    const Part& part = parts.front();
    if (fetch == nullptr && hasRoomForFetch()) {
        fetch = &startFetch(file, part, index, part.end);
    } else if (fetch == nullptr) {
        if (m_fetches.size() > MostFetches)
            m_fetches.pop_back();
        fetch = &startFetch(file, part, index, std::min(part.end, index + protocol::MaxChunksPerGet));
    }
    if (parts.size() > 1)
        fetch->following = parts.back();
    return fetch;
}

BucketReader::Fetch& BucketReader::startFetch(const FileClaim& file, const Part& part, qint64 first,
                                              qint64 end) {
    const qint64 offset = (first - part.first) * FileLayout::SealedChunk;
    const qint64 length = ((end - 1 - first) * FileLayout::SealedChunk) + file.layout.sealedLength(end - 1);
    auto bytes = inBackground(
        m_threads, [this, part, offset, length] { return m_bucket.get(part.id.toHex(), offset, length); });
    return m_fetches.emplace_back(
        Fetch{file.id, {part.id, first, end}, std::move(bytes), QDeadlineTimer(FetchLife)});
}

void BucketReader::dropStaleFetches() {
    m_fetches.remove_if([](const Fetch& fetch) { return fetch.stale.hasExpired(); });
}

bool BucketReader::hasRoomForFetch() const {
    return m_fetches.size() < MostFetches;
}

void BucketReader::forget(const protocol::FileId& file) {
    m_fetches.remove_if([&](const Fetch& fetch) { return fetch.file == file; });
}

} // namespace sotto::server
