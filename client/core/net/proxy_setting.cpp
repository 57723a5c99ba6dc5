#include "client/core/net/proxy_setting.h"

#include "client/platform/disk.h"
#include "client/platform/disk_file.h"
#include "common/base/text.h"
#include "common/net/proxy.h"

#include <QFileInfo>
#include <QSaveFile>
#include <QUrl>

namespace sotto::core {
namespace {

constexpr qint64 LongestProxyChoice = 4096;

} // namespace

QString ProxySetting::choice() const {
    QFile file(m_path);
    if (!file.exists())
        return net::SystemProxy;
    const QByteArray content = file.open(QIODevice::ReadOnly) ? file.read(LongestProxyChoice) : QByteArray();
    const auto text = decodeText(withoutByteOrderMark(content));
    return text ? text->trimmed() : QString();
}

QString ProxySetting::shownChoice() const {
    return QUrl(choice()).toString(QUrl::RemovePassword);
}

Result<> ProxySetting::choose(const QString& choice) {
    const QString wanted = choice.trimmed();
    const QByteArray line = wanted.toUtf8() + '\n';
    if (line.size() > LongestProxyChoice ||
        (wanted != net::SystemProxy && wanted != net::NoProxy && !net::parseProxy(wanted)))
        return Error{ErrorCode::BadProxy, u"Sotto"_s};
    QSaveFile file(m_path);
    if (!file.open(QIODevice::WriteOnly) || !platform::keepPrivate(file) || file.write(line) != line.size() ||
        !file.flush() || !file.commit())
        return Error{ErrorCode::Storage, m_path + ": "_L1 + file.errorString()};
    platform::syncFolder(QFileInfo(m_path).path());
    Q_EMIT changed();
    return {};
}

} // namespace sotto::core
