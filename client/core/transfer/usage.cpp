#include "client/core/transfer/usage.h"

#include "client/core/transfer/attachment.h"
#include "client/core/transfer/copies.h"
#include "client/core/transfer/file_settings.h"

#include <QFileInfo>

namespace sotto::core {
namespace {

template <typename Item>
void sortLargestFirst(QList<Item>& items) {
    std::stable_sort(items.begin(), items.end(),
                     [](const Item& a, const Item& b) { return a.size > b.size; });
}

} // namespace

Result<LocalUsage> measureCopies(const Context& context) {
    return context.profile.read([&](store::Transaction<> tx) -> Result<LocalUsage> {
        const FileSettings settings = FileSettings::load(tx);
        QMap<QString, ChatUsage> chats;
        Attachment::forEach(tx, context, [&](const Attachment& attachment) {
            const qint64 onDisk = QFileInfo(copyPath(context, attachment.record)).size();
            if (onDisk == 0)
                return;
            ChatUsage& chat = chats[attachment.entry.conversation];
            chat.conversation = attachment.entry.conversation;
            chat.size += std::min(onDisk, attachment.record.size);
            chat.files.append(attachment.describe(context, settings.retention));
        });
        LocalUsage usage{0, settings.fetchLimit, chats.values()};
        for (ChatUsage& chat : usage.chats) {
            usage.used += chat.size;
            sortLargestFirst(chat.files);
        }
        sortLargestFirst(usage.chats);
        return usage;
    });
}

Result<QList<ListedFile>> describeUploads(const Context& context, const std::vector<ServerFile>& listed) {
    return context.profile.read(
        [&](store::Transaction<store::TransferStore> tx) -> Result<QList<ListedFile>> {
            QHash<protocol::FileId, ListedFile> known;
            for (const auto& [id, record] : tx.transfers().all()) {
                if (const auto* upload = std::get_if<store::StoredUpload>(&record))
                    known.insert(upload->file, {.conversation = upload->to, .name = upload->name});
            }
            Attachment::forEach(tx, context, [&](const Attachment& attachment) {
                if (attachment.record.own)
                    known.insert(attachment.record.file, attachment.describe(context, {}));
            });

            const std::chrono::seconds retention = FileSettings::load(tx).retention;
            QList<ListedFile> uploads;
            for (const ServerFile& file : listed) {
                ListedFile upload = known.value(file.file);
                upload.file = file.file.toHex();
                upload.size = file.size;
                upload.time = file.storedAt;
                upload.complete = file.complete;
                upload.status.gone = false;
                if (retention > 0s && file.complete)
                    upload.status.leavesAt = file.storedAt + retention;
                uploads.append(std::move(upload));
            }
            sortLargestFirst(uploads);
            return uploads;
        });
}

Result<QList<ListedFile>> findDamagedCopies(const Context& context) {
    return context.profile.read([&](store::Transaction<> tx) -> Result<QList<ListedFile>> {
        const std::chrono::seconds retention = FileSettings::load(tx).retention;
        QList<ListedFile> damaged;
        Attachment::forEach(tx, context, [&](const Attachment& attachment) {
            const bool sound = hasWholeCopy(context, attachment.record)
                                   ? static_cast<bool>(readCheckedCopy(context.crypto, attachment.body(),
                                                                       copyPath(context, attachment.record)))
                                   : attachment.record.state != store::CopyState::Kept;
            if (!sound)
                damaged.append(attachment.describe(context, retention));
        });
        return damaged;
    });
}

} // namespace sotto::core
