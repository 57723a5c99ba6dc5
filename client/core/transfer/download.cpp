#include "client/core/transfer/download.h"

#include "client/platform/disk.h"

#include <QFileInfo>

namespace sotto::core {
namespace {

/// What has been asked for and has not come. It bounds the memory that a download takes.
constexpr qint64 DownloadWindow = 4 * protocol::MaxChunksPerGet;
constexpr qint64 ChunksPerBatch = 16;

} // namespace

Download::Download(const Environment& environment, const Account& account, Plan plan)
    : FileTask(environment, account), m_plan(std::move(plan)), m_layout{m_plan.file.size} {}

void Download::begin() {
    if (const auto prepared = prepare(); !prepared)
        finish(prepared.error());
    else if (m_copy)
        readCopy();
    else
        connectToServer();
}

Result<> Download::prepare() {
    auto opener = m_plan.copyOnly ? FileOpener::createChecker(crypto(), m_plan.file)
                                  : FileOpener::create(crypto(), m_plan.file, m_plan.folder);
    if (!opener)
        return opener.error();
    m_opener = std::move(*opener);
    if (!m_plan.copy.isEmpty()) {
        auto copy = platform::DiskFile::openInProfile(m_plan.copy);
        if (!copy)
            return copy.error();
        m_copy.emplace(std::move(*copy));
    }
    return {};
}

void Download::readCopy() {
    m_opening.resize(ChunksPerBatch * protocol::FileLayout::SealedChunk);
    const auto sealed = m_copy->read(m_next * protocol::FileLayout::SealedChunk, mutableBytes(m_opening));
    const Result<> absorbed = sealed ? m_opener->absorb(*sealed) : sealed.error();
    m_next = m_opener->count();
    reportProgress();

    if (m_next == m_layout.chunks()) {
        finish(conclude());
    } else if (absorbed) {
        QTimer::singleShot(0, this, &Download::readCopy);
    } else if (sealed && !absorbed.is(ErrorCode::FileDamaged)) {
        finish(absorbed.error());
    } else {
        // The copy ends here, or is damaged from here on, and must no longer pass for a whole one.
        const auto cut = m_copy->truncate(m_next * protocol::FileLayout::SealedChunk);
        if (cut)
            connectToServer();
        else
            finish(cut.error());
    }
}

void Download::proceed() {
    m_asked = m_next;
    askForMore();
}

void Download::askForMore() {
    while (m_asked < m_layout.chunks() && m_asked - m_next + protocol::MaxChunksPerGet <= DownloadWindow) {
        const qint64 count = std::min(protocol::MaxChunksPerGet, m_layout.chunks() - m_asked);
        const QJsonObject fields{
            {u"file"_s, m_plan.file.file.toHex()}, {u"first"_s, m_asked}, {u"count"_s, count}};
        m_asked += count;
        ask(protocol::op::GetFile, fields, [this, end = m_asked](const Result<QJsonObject>& reply) {
            // Either way the server's file is shorter than the message says.
            if (reply ? m_next < end : reply.is(ErrorCode::Malformed))
                finish(ErrorCode::FileDamaged);
            else if (!reply)
                stumble(reply.error());
            else
                askForMore();
        });
    }
}

void Download::take(const protocol::Frame& frame) {
    if (frame.type != protocol::FrameType::Chunk)
        return;
    // Only the right chunk of the right file opens, so its header needs no check.
    const auto chunk = protocol::ChunkFrame::parse(frame.body);
    if (!chunk || chunk->sealed.size() != m_layout.sealedLength(m_next)) {
        finish(ErrorCode::FileDamaged);
        return;
    }
    m_arriving.append(chunk->sealed);
    const bool last = ++m_next == m_layout.chunks();
    reportProgress();
    if (!last && m_next % ChunksPerBatch != 0)
        return;
    if (const auto passed = passBatchOn(); !passed || last)
        finish(passed ? conclude() : passed.error());
}

Result<> Download::passBatchOn() {
    if (auto opened = awaitOpener(); !opened)
        return opened;
    const qint64 offset = m_opener->count() * protocol::FileLayout::SealedChunk;
    m_opening.swap(m_arriving);
    m_arriving.resize(0);
    const ByteView batch = m_opening;
    m_opened = std::async(std::launch::async, [this, batch] { return m_opener->absorb(batch); });
    return m_copy ? m_copy->stream(offset, batch) : Result<>();
}

Result<> Download::awaitOpener() {
    return m_opened.valid() ? m_opened.get() : Result<>();
}

void Download::reportProgress() {
    report(std::min(m_next * protocol::FileLayout::PlainChunk, m_layout.size));
}

Result<> Download::settleCopy() {
    if (!m_copy || !m_plan.keepCopy)
        return {};
    if (auto cut = m_copy->truncate(m_layout.sealedSize()); !cut)
        return cut;
    auto synced = m_copy->sync();
    platform::syncFolder(QFileInfo(m_plan.copy).path());
    return synced;
}

Result<FileTaskResult> Download::conclude() {
    Result<> opened = awaitOpener();
    if (opened)
        opened = settleCopy();
    const auto path = opened ? m_opener->conclude() : opened.error();
    if (!path)
        return path.error();
    if (m_copy && !m_plan.keepCopy) {
        m_copy.reset();
        QFile::remove(m_plan.copy);
    }
    return FileTaskResult{m_plan.file.sha256, *path, m_opener->content()};
}

} // namespace sotto::core
