#include "server/setup/cluster_address.h"

#include "common/base/text.h"
#include "server/setup/wording.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QSaveFile>

namespace sotto::server {
namespace {

constexpr qint64 MaxUrlFileSize = 16384;

Result<QByteArray> readSmallFile(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return refusal(
            u"Cannot read %1: %2. Check the path and its permissions."_s.arg(path, file.errorString()));
    return file.read(MaxUrlFileSize);
}

Result<QString> urlFrom(const UrlSource& source) {
    if (source.file.isEmpty())
        return source.url;
    const auto bytes = readSmallFile(source.file);
    if (!bytes)
        return bytes.error();
    const auto text = decodeText(withoutByteOrderMark(*bytes));
    if (!text)
        return refusal(u"%1 is not UTF-8 text. Save it as UTF-8."_s.arg(source.file));
    return text->trimmed();
}

} // namespace

void ClusterSources::complete(const ClusterSources& fallback) {
    database = database.isEmpty() ? fallback.database : database;
    nats = nats.isEmpty() ? fallback.nats : nats;
    s3 = s3.isEmpty() ? fallback.s3 : s3;
}

Result<ClusterSources> ClusterSources::load(const QString& path) {
    if (!QFile::exists(path))
        return ClusterSources();
    const auto text = readSmallFile(path);
    if (!text)
        return text.error();
    const QJsonObject json = QJsonDocument::fromJson(*text).object();
    ClusterSources sources{{json["database"_L1].toString(), json["database_file"_L1].toString()},
                           {json["nats"_L1].toString(), json["nats_file"_L1].toString()},
                           {json["s3"_L1].toString(), json["s3_file"_L1].toString()}};
    if (sources.database.isEmpty() || sources.nats.isEmpty())
        return refusal(u"%1 is damaged. Delete it, and run the node with --database and --nats."_s.arg(path));
    return sources;
}

Result<> ClusterSources::save(const QString& path) const {
    const QByteArray json = QJsonDocument(QJsonObject{{u"database"_s, database.url},
                                                      {u"database_file"_s, database.file},
                                                      {u"nats"_s, nats.url},
                                                      {u"nats_file"_s, nats.file},
                                                      {u"s3"_s, s3.url},
                                                      {u"s3_file"_s, s3.file}})
                                .toJson();
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly) && file.write(json) == json.size() && file.commit())
        return {};
    return refusal(
        u"Cannot write %1: %2. Check that folder, and its free space."_s.arg(path, file.errorString()));
}

Result<std::optional<ClusterAddress>> ClusterAddress::resolve(const Result<ClusterSources>& sources) {
    if (!sources)
        return sources.error();
    if (sources->isEmpty())
        return std::optional<ClusterAddress>();
    if (sources->database.isEmpty() || sources->nats.isEmpty()) {
        return misuse(u"A cluster needs both PostgreSQL and NATS. Give --%1 too."_s.arg(
            sources->nats.isEmpty() ? u"nats"_s : u"database"_s));
    }
    const auto databaseUrl = urlFrom(sources->database);
    const auto natsUrl = urlFrom(sources->nats);
    if (!databaseUrl || !natsUrl)
        return databaseUrl ? natsUrl.error() : databaseUrl.error();

    const auto database = PostgresAddress::parse(*databaseUrl);
    const auto nats = NatsAddress::parse(*natsUrl);
    if (!database || !nats) {
        return misuse(
            u"The URL of %1 is malformed. Write it as %2, with punctuation in a password percent-encoded."_s
                .arg(database ? u"NATS"_s : u"the database"_s,
                     database ? u"nats://USER:PASSWORD@HOST:PORT"_s
                              : u"postgresql://USER:PASSWORD@HOST:PORT/NAME"_s));
    }
    const auto s3Url = urlFrom(sources->s3);
    if (!s3Url)
        return s3Url.error();
    const auto bucket = BucketAddress::parse(*s3Url);
    if (!bucket && !sources->s3.isEmpty())
        return misuse(
            u"The URL of S3 is malformed. Write it as https://KEY:SECRET@HOST/BUCKET?region=NAME."_s);
    return std::optional(ClusterAddress{*sources, *database, *nats, bucket});
}

Error ClusterAddress::databaseRefusal(const Error& error) const {
    const QString name = u"PostgreSQL at "_s + database.toString();
    switch (error.code) {
    case ErrorCode::Damaged:
        return refusal(u"%1 holds data that is not a Sotto server's. Give it an empty database."_s.arg(name));
    case ErrorCode::DiskFull: return refusal(u"%1 has no room left. Free some disk space there."_s.arg(name));
    case ErrorCode::NotEncrypted:
        return refusal(
            u"%1 offers no TLS, and the CA's key would travel in the clear. Turn TLS on there or, if "
            "the network is yours alone, add ?sslmode=disable to its URL."_s.arg(name));
    case ErrorCode::Unreachable:
        return refusal(
            u"Cannot reach %1 (%2). Check its URL and password, and that it runs."_s.arg(name, error.detail));
    case ErrorCode::Storage:
        return refusal(u"Cannot use %1 (%2). Check its log, and that this user owns the database."_s.arg(
            name, error.detail));
    default: return storageRefusal(error, name);
    }
}

Error ClusterAddress::natsRefusal(const Error& error) {
    return refusal(
        u"Cannot reach NATS (%1). Check its URL and password, and that it runs."_s.arg(error.detail));
}

} // namespace sotto::server
