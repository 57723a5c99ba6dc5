#include "client/core/transfer/downloads.h"

#include "client/core/timeline/entries.h"
#include "client/core/transfer/copies.h"
#include "client/core/transfer/upload.h"

#include <QDir>

namespace sotto::core {
namespace {

constexpr int DownloadsInEachLane = 3;
/// In a row. Nobody watches a download that was not asked for, so it cannot wait without end.
constexpr int MostUnaskedHoldUps = 4;

} // namespace

Downloads::Downloads(const Context& context, FileRecords& fileRecords, TransferList& list,
                     std::function<void()> moved)
    : m_context(context), m_fileRecords(fileRecords), m_list(list), m_moved(std::move(moved)) {}

Result<Attachment> Downloads::find(const QString& message) const {
    return m_context.profile.read([&](Tx tx) -> Result<Attachment> {
        const auto entry = findEntry(tx, m_context, message);
        if (!entry || !entry->file)
            return entry ? Error{ErrorCode::NotAFile, message} : entry.error();
        return Attachment{Attachment::recordOf(tx, *entry), *entry};
    });
}

void Downloads::list(TransferId id, const Attachment& attachment, Transfer::State state) {
    const e2ee::FileBody& file = attachment.body();
    const qint64 chunks =
        QFileInfo(copyPath(m_context, attachment.record)).size() / protocol::FileLayout::SealedChunk;
    m_list.show({.id = id,
                 .direction = Transfer::Direction::Down,
                 .state = state,
                 .conversation = attachment.entry.conversation,
                 .name = file.name,
                 .size = file.size,
                 .done = std::min(chunks * protocol::FileLayout::PlainChunk, file.size),
                 .message = attachment.entry.id});
}

void Downloads::adopt(TransferId id, const store::StoredSave& save) {
    if (const auto attachment = find(save.message)) {
        m_saves.emplace(id, save);
        list(id, *attachment, Transfer::State::Stopped);
    } else if (attachment.is(ErrorCode::UnknownMessage) || attachment.is(ErrorCode::NotAFile)) {
        std::ignore = m_context.profile.write([&](Tx tx) -> Result<> {
            tx.transfers().remove(id);
            m_fileRecords.erase(tx, save.file, false);
            return {};
        });
    }
}

Result<TransferId> Downloads::save(const QString& message, const QString& folder) {
    const auto attachment = find(message);
    if (!attachment)
        return attachment.error();
    const store::StoredSave wanted{attachment->entry.id, QDir(folder).absolutePath(),
                                   attachment->record.file};
    TransferId id = 0;
    for (const auto& [earlierId, earlier] : m_saves) {
        if (earlier.message == wanted.message && m_list.at(earlierId).state == Transfer::State::Stopped)
            id = earlierId;
        else if (earlier.message == wanted.message && earlier.folder == wanted.folder)
            return earlierId;
    }

    auto stored = m_context.profile.write([&](Tx tx) -> Result<TransferId> {
        if (id == 0)
            return tx.transfers().add(wanted);
        tx.transfers().replace(id, wanted);
        return id;
    });
    if (stored) {
        m_saves.insert_or_assign(*stored, wanted);
        list(*stored, *attachment, Transfer::State::Waiting);
        enqueue(*attachment, *stored, {});
    }
    return stored;
}

Result<> Downloads::fetch(const QString& message, Callback<QByteArray> done) {
    const auto attachment = find(message);
    if (!attachment)
        return attachment.error();
    const qint64 limit = hasWholeCopy(m_context, attachment->record) ? LargestShownFile : SmallFileSize;
    if (attachment->record.size > limit)
        return Error{ErrorCode::FileTooLarge, sizeInWords(limit)};
    enqueue(*attachment, 0, std::move(done));
    return {};
}

void Downloads::keep(const Attachment& attachment, Callback<> done) {
    m_jobs.push_back({attachment, Lane::Unasked, 0, [done = std::move(done)](const Result<QByteArray>& kept) {
                          done(kept ? Result<>() : kept.error());
                      }});
    schedule();
}

void Downloads::stopKeeping(std::optional<qint64> row) {
    end(
        [row](const Job& job) {
            return job.lane == Lane::Unasked && (!row || job.attachment.entry.row == row);
        },
        ErrorCode::Cancelled);
}

Result<> Downloads::resume(TransferId id) {
    if (m_list.at(id).state != Transfer::State::Stopped)
        return {};
    const auto attachment = find(m_saves.at(id).message);
    if (!attachment)
        return attachment.error();
    m_list.setState(id, Transfer::State::Waiting);
    enqueue(*attachment, id, {});
    return {};
}

Result<> Downloads::abandon(TransferId id, const Error& cause) {
    m_jobs.remove_if([id](const Job& job) { return job.save == id; });
    const QString message = m_saves.extract(id).mapped().message;
    if (const auto attachment = find(message)) {
        const bool needed =
            hasWholeCopy(m_context, attachment->record) || m_fileRecords.mayKeep(attachment->record.size) ||
            std::ranges::any_of(m_saves, [&](const auto& other) { return other.second.message == message; });
        if (!needed)
            QFile::remove(copyPath(m_context, attachment->record));
    }
    m_list.setState(id, Transfer::State::Abandoned, cause);
    schedule();
    return removeRecord(id);
}

Result<> Downloads::removeRecord(TransferId id) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        tx.transfers().remove(id);
        return {};
    });
}

void Downloads::forget(const protocol::FileId& file) {
    const auto hasGone = [this](const QString& message) {
        const auto found = find(message);
        return found.is(ErrorCode::UnknownMessage) || found.is(ErrorCode::NotAFile);
    };
    std::vector<store::StoredAttachment> ended;
    end(
        [&](const Job& job) {
            const bool matches = job.attachment.record.file == file && hasGone(job.attachment.entry.id);
            if (matches)
                ended.push_back(job.attachment.record);
            return matches;
        },
        ErrorCode::UnknownFile);
    // A download that was just starting may have made its copy again.
    for (const store::StoredAttachment& record : ended)
        QFile::remove(copyPath(m_context, record));
    for (const auto& [id, save] : std::map(m_saves)) {
        if (save.file == file && hasGone(save.message))
            std::ignore = abandon(id, {ErrorCode::UnknownFile, {}});
    }
}

void Downloads::end(const std::function<bool(const Job&)>& matches, ErrorCode cause) {
    std::vector<Callback<QByteArray>> waiting;
    m_jobs.remove_if([&](const Job& job) {
        const bool ends = matches(job);
        if (ends && job.fetched)
            waiting.push_back(job.fetched);
        return ends;
    });
    schedule();
    for (const Callback<QByteArray>& fetched : waiting)
        fetched(cause);
}

void Downloads::wentOnline() {
    for (const Job& job : m_jobs) {
        if (job.thread)
            job.thread->retryNow(m_context.account.server);
    }
}

void Downloads::enqueue(const Attachment& attachment, TransferId save, Callback<QByteArray> fetched) {
    const Lane remote = attachment.record.size <= SmallFileSize ? Lane::Small : Lane::Large;
    const Lane lane = hasWholeCopy(m_context, attachment.record) ? Lane::Kept : remote;
    m_jobs.push_back({attachment, lane, save, std::move(fetched)});
    // What the user waits for takes over, with the chunks that have come so far.
    const auto unasked = std::ranges::find_if(m_jobs, [&](const Job& job) {
        return job.lane == Lane::Unasked && job.attachment.entry.row == attachment.entry.row;
    });
    if (unasked != m_jobs.end()) {
        unasked->thread.reset();
        m_jobs.splice(m_jobs.end(), m_jobs, unasked);
    }
    schedule();
}

void Downloads::schedule() {
    std::map<Lane, int> running;
    // One task at a time writes to a message's copy.
    QSet<qint64> busy;
    const auto count = [&](const Job& job) {
        ++running[job.lane];
        busy.insert(job.attachment.entry.row);
    };
    for (const Job& job : m_jobs) {
        if (job.thread)
            count(job);
    }
    for (auto job = m_jobs.begin(); job != m_jobs.end(); ++job) {
        if (running[job->lane] < DownloadsInEachLane && !busy.contains(job->attachment.entry.row)) {
            start(job);
            count(*job);
        }
    }
}

Download::Plan Downloads::planFor(const Job& job) const {
    const store::StoredAttachment& record = job.attachment.record;
    Download::Plan plan{job.attachment.body(), job.save != 0 ? m_saves.at(job.save).folder : QString(),
                        copyPath(m_context, record), true, job.lane == Lane::Unasked};
    if (plan.copyOnly || hasWholeCopy(m_context, record))
        return plan;
    plan.keepCopy = m_fileRecords.mayKeep(record.size);
    const bool isUnwanted = job.save == 0 && record.state == store::CopyState::Dropped;
    if (isUnwanted || record.size - QFileInfo(plan.copy).size() > roomForCopies(m_context))
        plan.copy.clear();
    return plan;
}

void Downloads::start(Jobs::iterator job) {
    const auto progressed = [this, job](qint64 done) {
        job->holdUps = 0;
        // Going over the chunks that are here already is no step back.
        if (job->save != 0)
            m_list.setProgress(job->save, std::max(done, m_list.at(job->save).done));
        m_moved();
    };
    job->thread = std::make_unique<FileTaskThread>(
        std::make_unique<Download>(m_context, m_context.account, planFor(*job)),
        FileTaskObserver{
            progressed, [this, job](const Error& cause) { handleHeldUp(job, cause); },
            [this, job](const Result<FileTaskResult>& taskResult) { handleFinished(job, taskResult); }});
}

void Downloads::handleHeldUp(Jobs::iterator job, const Error& cause) {
    if (job->save != 0)
        m_list.setState(job->save, Transfer::State::Waiting, cause);
    else if (job->lane == Lane::Unasked && ++job->holdUps == MostUnaskedHoldUps)
        handleFinished(job, cause);
}

void Downloads::handleFinished(Jobs::iterator job, const Result<FileTaskResult>& taskResult) {
    const TransferId id = job->save;
    const Attachment attachment = std::move(job->attachment);
    const Callback<QByteArray> fetched = std::move(job->fetched);
    m_jobs.erase(job);
    m_fileRecords.noteOutcome(attachment, taskResult ? Result<>() : taskResult.error());
    if (id != 0)
        concludeSave(id, taskResult);
    schedule();
    if (fetched)
        fetched(taskResult ? Result<QByteArray>(taskResult->content) : taskResult.error());
}

void Downloads::concludeSave(TransferId id, const Result<FileTaskResult>& taskResult) {
    // A record that cannot be removed only shows once more, as stopped, in the next run.
    if (taskResult) {
        m_saves.erase(id);
        std::ignore = removeRecord(id);
        Transfer transfer = m_list.at(id);
        transfer.path = taskResult->path;
        m_list.complete(transfer);
    } else if (taskResult.is(ErrorCode::FileDamaged) || taskResult.is(ErrorCode::UnknownFile)) {
        std::ignore = abandon(id, taskResult.error());
    } else {
        m_list.setState(id, Transfer::State::Stopped, taskResult.error());
    }
}

} // namespace sotto::core
