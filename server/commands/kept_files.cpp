#include "server/commands/kept_files.h"

#include "server/setup/quantities.h"

#include <QDateTime>

namespace sotto::server {
namespace {

/// Those of every removed account, unless `owner` names one.
Result<std::vector<KeptFiles>> keptFiles(const Invocation& call, std::optional<AccountNumber> owner = {}) {
    std::vector<KeptFiles> kept;
    if (const auto read = call.read([&](Store& store) { kept = store.files().keptOfRemovedAccounts(); });
        !read)
        return read.error();
    std::erase_if(kept, [&](const KeptFiles& files) { return owner && files.owner != owner; });
    return kept;
}

Result<> eraseKept(const Invocation& call, std::span<const KeptFiles> kept) {
    const auto store = call.openFiles();
    for (const KeptFiles& files : kept) {
        if (!store || !(*store)->eraseKeptOf(files.owner)) {
            return refusal(
                u"The removed member's files could not all be deleted. Check the disk or the database, "
                "and run \"sotto-server delete-files %1\"."_s.arg(files.owner));
        }
    }
    return {};
}

} // namespace

Result<> settleFilesOf(const Invocation& call, AccountNumber removed) {
    const auto kept = keptFiles(call, removed);
    if (!kept || kept->empty())
        return kept ? Result<>() : kept.error();
    if (call.options.isSet(u"files"_s))
        return eraseKept(call, *kept);
    const FileAmount& amount = kept->front().amount;
    printLine(
        u"Their files stay for those who got them: %1, %2. \"sotto-server delete-files %3\" deletes them."_s
            .arg(QString::number(amount.files), formatSize(amount.bytes), QString::number(removed)));
    return {};
}

Result<> listKeptFiles(Invocation& call) {
    const auto kept = keptFiles(call);
    if (!kept)
        return kept.error();
    for (const auto& [owner, amount, time] : *kept) {
        const QString id = QString::number(owner);
        const QString newest = QDateTime::fromMSecsSinceEpoch(time.count()).toUTC().toString(Qt::ISODate);
        if (call.wantsJson()) {
            printJson({{u"id"_s, id},
                       {u"files"_s, amount.files},
                       {u"bytes"_s, amount.bytes},
                       {u"newest"_s, newest}});
        } else {
            printLine(u"%1  files: %2, %3  newest: %4"_s.arg(id, QString::number(amount.files),
                                                             formatSize(amount.bytes), newest));
        }
    }
    return {};
}

Result<> deleteKeptFiles(Invocation& call) {
    const auto owner = parseCount(call.operand);
    if (!owner && call.operand != "all"_L1)
        return misuse(u"That is neither an id nor \"all\". \"sotto-server kept-files\" lists the ids."_s);
    const auto kept = keptFiles(call, owner);
    if (!kept)
        return kept.error();
    if (owner && kept->empty())
        return refusal(u"No files are kept under that id. \"sotto-server kept-files\" lists them."_s);
    return eraseKept(call, *kept);
}

} // namespace sotto::server
