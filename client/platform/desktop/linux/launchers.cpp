#include "client/platform/desktop/launchers.h"

#include "common/base/literals.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDir>
#include <QProcess>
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

/// The archive's programs run through a script, which says here where it is.
constexpr const char* LauncherVariable = "SOTTO_LAUNCHER";

QString command() {
    return quotedForExec(qEnvironmentVariable(LauncherVariable, QCoreApplication::applicationFilePath()));
}

QByteArray contentOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Result<> put(const QString& path, const QByteArray& content) {
    if (contentOf(path) == content)
        return {};
    QDir().mkpath(QFileInfo(path).path());
    QSaveFile file(path);
    const bool isWritten = file.open(QIODevice::WriteOnly) && file.write(content) > 0 && file.commit();
    return isWritten ? Result<>()
                     : Error{ErrorCode::FileUnwritable, u"%1: %2"_s.arg(path, file.errorString())};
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
    return put(
        path, u"[Desktop Entry]\nType=Application\nName=Sotto\nIcon=org.sotto.Sotto\nExec=%1 --profile %2\n"_s
                  .arg(command(), quotedForExec(QDir(profile).absolutePath()))
                  .toUtf8());
}

void addMenuEntry() {
    if (qEnvironmentVariableIsEmpty(LauncherVariable))
        return;
    const QString from = QCoreApplication::applicationDirPath();
    const QString to = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
    // With TryExec the entry hides itself once the folder is deleted.
    const QString launcher = qEnvironmentVariable(LauncherVariable).replace(u'\\', uR"(\\)"_s);
    const QByteArray entry =
        contentOf(from + "/org.sotto.Sotto.desktop"_L1)
            .replace("\nExec=sotto", u"\nTryExec=%1\nExec=%2"_s.arg(launcher, command()).toUtf8());
    std::ignore = put(to + "/icons/hicolor/scalable/apps/org.sotto.Sotto.svg"_L1,
                      contentOf(from + "/org.sotto.Sotto.svg"_L1));
    const QString path = to + "/applications/org.sotto.Sotto.desktop"_L1;
    if (contentOf(path) != entry && put(path, entry))
        QProcess::startDetached(u"update-desktop-database"_s, {u"--quiet"_s, QFileInfo(path).path()});
}

} // namespace sotto::platform
