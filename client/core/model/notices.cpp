#include "client/core/model/notices.h"

#include "common/base/encoding.h"

#include <QDateTime>

namespace sotto::core {
namespace {

constexpr QLatin1StringView NoticesSetting("notices");
constexpr qsizetype MostNotices = 32;

void saveNotices(store::Transaction<store::SettingStore> tx, const QList<Error>& notices) {
    Writer writer;
    for (const Error& notice : notices.last(std::min(notices.size(), MostNotices)))
        writer.u8(static_cast<std::uint8_t>(notice.code)).text(notice.detail);
    tx.settings().set(NoticesSetting, writer.take());
}

QList<Error> noticesBut(store::Transaction<> tx, const Error& notice) {
    QList<Error> notices = loadNotices(tx);
    notices.removeIf(
        [&](const Error& other) { return other.code == notice.code && other.detail == notice.detail; });
    return notices;
}

} // namespace

QList<Error> loadNotices(store::Transaction<store::SettingStore> tx) {
    const SecretBytes stored = tx.settings().get(NoticesSetting);
    QList<Error> notices;
    for (Reader reader(stored.view()); reader.remaining() > 0;)
        notices.append({static_cast<ErrorCode>(reader.u8()), reader.text()});
    return notices;
}

void addNotice(store::Transaction<> tx, const Error& notice) {
    saveNotices(tx, noticesBut(tx, notice) << notice);
}

void addNotice(store::Transaction<> tx, Changes& changes, const Error& notice) {
    addNotice(tx, notice);
    changes.noteAccount(tx);
}

void removeNotice(store::Transaction<> tx, const Error& notice) {
    saveNotices(tx, noticesBut(tx, notice));
}

QString dateInWords(WallTime time) {
    return QDateTime::fromMSecsSinceEpoch(time.count()).toString(u"yyyy-MM-dd HH:mm");
}

} // namespace sotto::core
