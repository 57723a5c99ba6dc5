#include "client/platform/desktop/launchers.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDir>
#include <QSettings>

namespace sotto::platform {
namespace {

constexpr auto LoginPrograms = R"(HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Run)"_L1;

/// One for each profile. The uninstaller knows them by their beginning.
QString loginEntry(const QString& profile) {
    const QByteArray hash = QCryptographicHash::hash(QDir(profile).absolutePath().toCaseFolded().toUtf8(),
                                                     QCryptographicHash::Sha256);
    return "Sotto-"_L1 + QString::fromLatin1(hash.first(4).toHex());
}

} // namespace

bool startsAtLogin(const QString& profile) {
    return QSettings(LoginPrograms, QSettings::NativeFormat).contains(loginEntry(profile));
}

Result<> setStartsAtLogin(const QString& profile, bool starts) {
    QSettings programs(LoginPrograms, QSettings::NativeFormat);
    // No path holds a quotation mark, and one with forward slashes cannot escape the last.
    if (starts)
        programs.setValue(
            loginEntry(profile),
            uR"("%1" --profile "%2")"_s.arg(QDir::toNativeSeparators(QCoreApplication::applicationFilePath()),
                                            QDir(profile).absolutePath()));
    else
        programs.remove(loginEntry(profile));
    programs.sync();
    return programs.status() == QSettings::NoError ? Result<>()
                                                   : Error{ErrorCode::FileUnwritable, LoginPrograms};
}

void addMenuEntry() {}

} // namespace sotto::platform
