#include "client/platform/desktop/autostart.h"

#include "common/base/literals.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QSaveFile>
#include <QStandardPaths>

namespace sotto::platform {
namespace {

/// One for each profile.
QString autostartFile(const QString& profile) {
    const QByteArray hash =
        QCryptographicHash::hash(QDir(profile).absolutePath().toUtf8(), QCryptographicHash::Sha256);
    return u"%1/autostart/org.sotto.Sotto-%2.desktop"_s.arg(
        QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation),
        QString::fromLatin1(hash.first(4).toHex()));
}

/// The Desktop Entry Specification quotes an argument first, and then escapes the whole line.
QString quotedForExec(QString argument) {
    static const QRegularExpression Special(uR"((["`$\\]))"_s);
    argument.replace(Special, uR"(\\1)"_s)
        .replace(u'\\', uR"(\\)"_s)
        .replace(u'\n', uR"(\n)"_s)
        .replace(u'%', u"%%"_s);
    return u'"' + argument + u'"';
}

} // namespace

bool startsAtLogin(const QString& profile) {
    return QFile::exists(autostartFile(profile));
}

Result<> setStartsAtLogin(const QString& profile, bool starts) {
    const QString path = autostartFile(profile);
    if (!starts)
        return !QFile::exists(path) || QFile::remove(path) ? Result<>()
                                                           : Error{ErrorCode::FileUnwritable, path};
    QDir().mkpath(QFileInfo(path).path());
    QSaveFile file(path);
    const QString entry =
        u"[Desktop Entry]\nType=Application\nName=Sotto\nIcon=org.sotto.Sotto\nExec=%1 --profile %2\n"_s.arg(
            quotedForExec(QCoreApplication::applicationFilePath()),
            quotedForExec(QDir(profile).absolutePath()));
    const bool isWritten = file.open(QIODevice::WriteOnly) && file.write(entry.toUtf8()) > 0 && file.commit();
    return isWritten ? Result<>()
                     : Error{ErrorCode::FileUnwritable, u"%1: %2"_s.arg(path, file.errorString())};
}

} // namespace sotto::platform
