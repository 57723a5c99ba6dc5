#include "client/core/transfer/reuploads.h"

#include "client/core/transfer/copies.h"
#include "client/core/transfer/file_settings.h"
#include "client/core/transfer/upload.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr auto ReuploadRetry = 1min;
/// Hold-ups in a row after which the work waits for a better time.
constexpr int ReuploadAttempts = 4;

} // namespace

Reuploads::Reuploads(const Context& context, Session& session, ServerFiles& server)
    : m_context(context), m_session(session), m_server(server) {
    session.onLogin([](Tx tx, const protocol::LoginReply& login) {
        const qint64 row = FileSettings::load(tx).postedRow;
        if (!login.wentBack && row == 0)
            return;
        const auto posted = tx.messages().findVisible(row);
        const bool waits = posted && posted->progress == store::Progress::Sending;
        FileSettings::change(tx, [&](FileSettings& settings) {
            settings.serverWentBack = settings.serverWentBack || login.wentBack || waits || !posted;
            settings.postedRow = waits ? row : 0;
        });
    });
    connect(&session, &Session::wentOnline, this, &Reuploads::begin);
    connect(&session, &Session::wentOffline, this, [this] { m_thread.reset(); });
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &Reuploads::begin);
}

void Reuploads::begin() {
    if (!isIdle() || !m_session.isOnline() || !readFileSettings(m_context).serverWentBack)
        return;
    m_listing = true;
    // What is posted from now on may be complete only after its page of the list.
    const auto lastRow =
        m_context.profile.read([](Tx tx) -> Result<qint64> { return tx.messages().lastRow(); });
    m_server.list([this, lastRow](const Result<std::vector<ServerFile>>& listed) {
        m_listing = false;
        if (!lastRow || !listed || !compare(*listed)) {
            postpone();
            return;
        }
        std::erase_if(m_lacking, [&](qint64 row) { return row > *lastRow; });
        next();
    });
}

Result<> Reuploads::compare(const std::vector<ServerFile>& listed) {
    QSet<protocol::FileId> present;
    for (const ServerFile& file : listed) {
        if (file.complete)
            present.insert(file.file);
    }
    return m_context.profile.write([&](Tx tx) -> Result<> {
        m_lacking.clear();
        const std::chrono::seconds retention = FileSettings::load(tx).retention;
        Attachment::forEach(tx, m_context, [&](const Attachment& attachment) {
            const store::StoredAttachment& record = attachment.record;
            const bool expired = retention > 0s && attachment.entry.time + retention <= m_context.clock.now();
            if (!record.own || record.freed || expired)
                return;
            if (!present.contains(record.file))
                m_lacking.push_back(record.message);
            else if (!record.readers.empty())
                m_server.tell(tx, {store::FileChore::Kind::Hold, record.file, record.readers});
        });
        return {};
    });
}

void Reuploads::next() {
    while (!m_thread && !m_lacking.empty()) {
        const auto found = m_context.profile.read([this](Tx tx) -> Result<std::optional<Attachment>> {
            return Attachment::at(tx, m_context, m_lacking.back());
        });
        if (!found) {
            postpone();
            return;
        }
        m_lacking.pop_back();
        const std::optional<Attachment>& attachment = *found;
        if (!attachment || attachment->record.freed)
            continue;
        if (hasWholeCopy(m_context, attachment->record))
            start(*attachment);
        else
            conclude(*attachment, ErrorCode::UnknownFile);
    }
    if (m_thread)
        return;
    // The mark that shows a restore is older than these uploads, so the next login looks once more.
    if (!std::exchange(m_hasUploaded, false))
        std::ignore =
            changeFileSettings(m_context, [](FileSettings& settings) { settings.serverWentBack = false; });
    Q_EMIT idle();
}

void Reuploads::start(const Attachment& attachment) {
    const e2ee::FileBody& body = attachment.body();
    const store::StoredUpload upload{.size = body.size,
                                     .file = body.file,
                                     .key = Reader(body.key).secret<store::FileKey>(),
                                     .copyHash = body.sha256};
    const auto holdUps = std::make_shared<int>(0);
    const auto heldUp = [this, holdUps](const Error&) {
        if (++*holdUps == ReuploadAttempts)
            postpone();
    };
    const auto finished = [this, attachment](const Result<FileTaskResult>& taskResult) {
        m_thread.reset();
        m_hasUploaded = m_hasUploaded || taskResult;
        conclude(attachment, taskResult ? Result<>() : taskResult.error());
        next();
    };
    m_thread = std::make_unique<FileTaskThread>(
        std::make_unique<Upload>(m_context, m_context.account, upload,
                                 copyPath(m_context, attachment.record)),
        FileTaskObserver{[this](qint64) { Q_EMIT moved(); }, heldUp, finished});
}

void Reuploads::conclude(const Attachment& attachment, const Result<>& outcome) {
    std::optional<ListedFile> news;
    std::ignore = m_context.profile.write([&](Tx tx) -> Result<> {
        auto now = Attachment::at(tx, m_context, attachment.record.message);
        if (!now || now->record.freed) {
            // The request that went with the message may have been ahead of the upload.
            const bool forAll = now || !attachment.record.disappears;
            if (!forAll && !attachment.record.readers.empty())
                m_server.tell(
                    tx, {store::FileChore::Kind::Hold, attachment.record.file, attachment.record.readers});
            m_server.tell(tx, {forAll ? store::FileChore::Kind::Delete : store::FileChore::Kind::Release,
                               attachment.record.file});
            return {};
        }
        store::StoredAttachment& record = now->record;
        const bool wasGone = std::exchange(record.gone, !outcome);
        if (outcome && !record.readers.empty())
            m_server.tell(tx, {store::FileChore::Kind::Hold, record.file, record.readers});
        else if (!outcome && !wasGone)
            news = now->describe(m_context, {});
        tx.attachments().save(record);
        return {};
    });
    if (news)
        Q_EMIT lost(*news);
}

void Reuploads::postpone() {
    m_thread.reset();
    m_retry.start(ReuploadRetry);
    Q_EMIT idle();
}

} // namespace sotto::core
