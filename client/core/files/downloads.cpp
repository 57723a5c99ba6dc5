#include "client/core/files/downloads.h"

#include "client/core/conversations.h"
#include "client/core/files/upload.h"

#include <QDir>

namespace sotto::core {
namespace {

constexpr int DownloadsInEachLane = 3;

} // namespace

Downloads::Downloads(const Context& context, Conversations& conversations, FileShelf& shelf,
                     TransferList& list)
    : m_context(context), m_conversations(conversations), m_shelf(shelf), m_list(list) {}

Result<Entry> Downloads::findFile(const QString& message) const {
    auto entry = m_conversations.find(message);
    return entry && !entry->file ? Error{ErrorCode::NotAFile, message} : entry;
}

bool Downloads::isKept(const QString& message) const {
    const auto entry = findFile(message);
    return entry && isKept(*entry->file);
}

bool Downloads::isKept(const e2ee::FileBody& file) const {
    return file.size <= SmallFileSize &&
           QFileInfo(m_shelf.copyPath(file.file)).size() == protocol::FileLayout{file.size}.sealedSize();
}

void Downloads::list(TransferId id, const Entry& entry, Transfer::State state) {
    const e2ee::FileBody& file = *entry.file;
    const qint64 chunks = QFileInfo(m_shelf.copyPath(file.file)).size() / protocol::FileLayout::SealedChunk;
    m_list.show({.id = id,
                 .direction = Transfer::Direction::Down,
                 .state = state,
                 .conversation = entry.conversation,
                 .name = file.name,
                 .size = file.size,
                 .done = std::min(chunks * protocol::FileLayout::PlainChunk, file.size),
                 .message = entry.id});
}

void Downloads::adopt(TransferId id, const store::StoredSave& save) {
    if (const auto entry = findFile(save.message)) {
        m_saves.emplace(id, save);
        list(id, *entry, Transfer::State::Stopped);
    } else if (entry.is(ErrorCode::UnknownMessage) || entry.is(ErrorCode::NotAFile)) {
        std::ignore = m_context.profile.write([&]() -> Result<> {
            m_context.profile.transfers().remove(id);
            m_shelf.discard(save.file, false);
            return {};
        });
    }
}

Result<TransferId> Downloads::save(const QString& message, const QString& folder) {
    const auto entry = findFile(message);
    if (!entry)
        return entry.error();
    const store::StoredSave wanted{entry->id, QDir(folder).absolutePath(), entry->file->file};
    TransferId id = 0;
    for (const auto& [earlierId, earlier] : m_saves) {
        if (earlier.message == wanted.message && m_list.at(earlierId).state == Transfer::State::Stopped)
            id = earlierId;
        else if (earlier.message == wanted.message && earlier.folder == wanted.folder)
            return earlierId;
    }

    auto stored = m_context.profile.write([&]() -> Result<TransferId> {
        if (id == 0)
            return m_context.profile.transfers().add(wanted);
        m_context.profile.transfers().replace(id, wanted);
        return id;
    });
    if (stored) {
        m_saves.insert_or_assign(*stored, wanted);
        list(*stored, *entry, Transfer::State::Waiting);
        enqueue(*entry->file, *stored, {});
    }
    return stored;
}

Result<> Downloads::fetch(const QString& message, Callback<QByteArray> done) {
    const auto entry = findFile(message);
    if (!entry)
        return entry.error();
    if (entry->file->size > SmallFileSize)
        return Error{ErrorCode::FileTooLarge, sizeInWords(SmallFileSize)};
    enqueue(*entry->file, 0, std::move(done));
    return {};
}

Result<> Downloads::resume(TransferId id) {
    if (m_list.at(id).state != Transfer::State::Stopped)
        return {};
    const auto entry = findFile(m_saves.at(id).message);
    if (!entry)
        return entry.error();
    m_list.setState(id, Transfer::State::Waiting);
    enqueue(*entry->file, id, {});
    return {};
}

Result<> Downloads::abandon(TransferId id, const Error& cause) {
    m_jobs.remove_if([id](const Job& job) { return job.save == id; });
    const protocol::FileId file = m_saves.extract(id).mapped().file;
    // A small file's copy stays with its message.
    const bool needed =
        m_list.at(id).size <= SmallFileSize ||
        std::ranges::any_of(m_saves, [&](const auto& other) { return other.second.file == file; });
    if (!needed)
        QFile::remove(m_shelf.copyPath(file));
    m_list.setState(id, Transfer::State::Abandoned, cause);
    schedule();
    return removeRecord(id);
}

Result<> Downloads::removeRecord(TransferId id) {
    return m_context.profile.write([&]() -> Result<> {
        m_context.profile.transfers().remove(id);
        return {};
    });
}

void Downloads::forget(const protocol::FileId& file) {
    std::vector<Callback<QByteArray>> waiting;
    for (const Job& job : m_jobs) {
        if (job.file.file == file && job.fetched)
            waiting.push_back(job.fetched);
    }
    m_jobs.remove_if([&file](const Job& job) { return job.file.file == file; });
    for (const auto& [id, save] : std::map(m_saves)) {
        if (save.file == file)
            std::ignore = abandon(id, {ErrorCode::UnknownFile, {}});
    }
    schedule();
    for (const Callback<QByteArray>& fetched : waiting)
        fetched(ErrorCode::UnknownFile);
}

void Downloads::wentOnline() {
    for (const Job& job : m_jobs) {
        if (job.thread)
            job.thread->retryNow(m_context.account.server);
    }
}

void Downloads::enqueue(const e2ee::FileBody& file, TransferId save, Callback<QByteArray> fetched) {
    const Lane remote = file.size <= SmallFileSize ? Lane::Small : Lane::Large;
    m_jobs.push_back({file, isKept(file) ? Lane::Kept : remote, save, std::move(fetched)});
    schedule();
}

void Downloads::schedule() {
    std::map<Lane, int> running;
    // One errand at a time writes to a file's copy.
    QSet<protocol::FileId> busy;
    const auto count = [&](const Job& job) {
        ++running[job.lane];
        busy.insert(job.file.file);
    };
    for (const Job& job : m_jobs) {
        if (job.thread)
            count(job);
    }
    for (auto job = m_jobs.begin(); job != m_jobs.end(); ++job) {
        if (running[job->lane] < DownloadsInEachLane && !busy.contains(job->file.file)) {
            start(job);
            count(*job);
        }
    }
}

void Downloads::start(Jobs::iterator job) {
    const TransferId id = job->save;
    const auto progressed = [this, id](qint64 done) {
        // Going over the chunks that are here already is no step back.
        if (id != 0)
            m_list.setProgress(id, std::max(done, m_list.at(id).done));
    };
    const auto heldUp = [this, id](const Error& cause) {
        if (id != 0)
            m_list.setState(id, Transfer::State::Waiting, cause);
    };
    Download::Plan plan{job->file, id != 0 ? m_saves.at(id).folder : QString(),
                        m_shelf.copyPath(job->file.file), job->lane != Lane::Large};
    job->thread = std::make_unique<ErrandThread>(
        std::make_unique<Download>(m_context, m_context.account, std::move(plan)),
        ErrandObserver{progressed, heldUp,
                       [this, job](const Result<Haul>& haul) { handleFinished(job, haul); }});
}

void Downloads::handleFinished(Jobs::iterator job, const Result<Haul>& haul) {
    const TransferId id = job->save;
    const Callback<QByteArray> fetched = std::move(job->fetched);
    m_jobs.erase(job);
    if (id != 0)
        concludeSave(id, haul);
    schedule();
    if (fetched)
        fetched(haul ? Result<QByteArray>(haul->content) : haul.error());
}

void Downloads::concludeSave(TransferId id, const Result<Haul>& haul) {
    // A record that cannot be removed only shows once more, as stopped, in the next run.
    if (haul) {
        m_saves.erase(id);
        std::ignore = removeRecord(id);
        Transfer transfer = m_list.at(id);
        transfer.path = haul->path;
        m_list.complete(transfer);
    } else if (haul.is(ErrorCode::FileDamaged) || haul.is(ErrorCode::UnknownFile)) {
        std::ignore = abandon(id, haul.error());
    } else {
        m_list.setState(id, Transfer::State::Stopped, haul.error());
    }
}

} // namespace sotto::core
