#include "server/setup/wording.h"

#include <QRegularExpression>
#include <QTextStream>

namespace sotto::server {

Error storageRefusal(const Error& error, const QString& path) {
    switch (error.code) {
    case ErrorCode::Refused:
    case ErrorCode::CryptoUnavailable: return refusal(error.detail);
    case ErrorCode::DiskFull:
        return refusal(
            u"There is no room left for %1. Free some disk space, or raise max_database_size."_s.arg(path));
    case ErrorCode::Damaged:
        return refusal(
            u"%1 is damaged or is not a Sotto server's data. Use a backup that is whole."_s.arg(path));
    case ErrorCode::NewerFormat:
        return refusal(u"%1 was written by a newer version of Sotto. Upgrade sotto-server."_s.arg(path));
    default:
        return refusal(
            u"Cannot use %1: %2. Check the disk and the file's permissions."_s.arg(path, error.detail));
    }
}

Error removalRefusal(const Error& error, const QString& name, bool isNode) {
    if (error.code == ErrorCode::UnknownUser)
        return refusal(u"There is no user called %1. \"sotto-server users\" lists them."_s.arg(name));
    if (isNode)
        return refusal(
            u"%1 may not have been removed, because PostgreSQL failed. Check it, and try again."_s.arg(name));
    return refusal(
        u"%1 was not removed, because the database could not be written. Free some disk space."_s.arg(name));
}

void printLine(const QString& line) {
    QTextStream(stdout) << line << Qt::endl;
}

void printError(const QString& line) {
    static const QRegularExpression unprintable(u"[\\p{Cc}\\p{Cf}]"_s);
    // A URL that was put in the wrong place comes back in the complaint. The hints' own is spared.
    static const QRegularExpression secret(
        uR"(\b(postgres|postgresql|nats|tls|https?(?=:\S*@)|s3):/(?!/USER:PASSWORD@|/KEY:SECRET@)\S*)"_s);
    QTextStream(stderr) << "sotto-server: "
                        << QString(line).replace(unprintable, u"\uFFFD"_s).replace(secret, u"\\1://..."_s)
                        << Qt::endl;
}

void setUpLog() {
    qputenv("QT_FORCE_STDERR_LOGGING", "1");
    qSetMessagePattern(
        qEnvironmentVariableIsSet("JOURNAL_STREAM")
            ? u"%{if-info}<6>%{endif}%{if-warning}<4>%{endif}%{if-fatal}<2>%{endif}%{message}"_s
            : u"%{time} %{type}: %{message}"_s);
}

} // namespace sotto::server
