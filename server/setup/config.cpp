#include "server/setup/config.h"

#include "common/base/text.h"
#include "server/setup/quantities.h"
#include "server/setup/wording.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>

namespace sotto::server {
namespace {

constexpr qint64 MaxConfigSize = 64 * KiB;
constexpr quint16 DefaultMetricsPort = 9468;
/// Anything less could refuse one envelope for ever.
constexpr qint64 SmallestSize = 1 * MiB;

template <typename Target, typename Value>
bool assign(Target& target, const std::optional<Value>& value) {
    if (value)
        target = *value;
    return value.has_value();
}

bool assignSize(qint64& target, const QString& text) {
    const auto size = parseSize(text);
    return size >= SmallestSize && assign(target, size);
}

bool assignRetention(std::optional<std::chrono::seconds>& target, const QString& text) {
    if (text.compare("off"_L1, Qt::CaseInsensitive) != 0)
        return assign(target, parseDuration(text));
    target.reset();
    return true;
}

bool assignHost(Config& config, const QString& text) {
    const auto host = protocol::ServerAddress::parse(text, 0);
    // Nobody can connect to a wildcard, or to a port number that was read as an address.
    if (!host || text.toInt() != 0 || Endpoint{QHostAddress(host->host)}.isWildcard())
        return false;
    config.host = *host;
    return true;
}

bool assignSource(UrlSource& target, UrlSource source) {
    if (!source.file.isEmpty())
        source.file = QFileInfo(source.file).absoluteFilePath();
    target = std::move(source);
    return !target.isEmpty();
}

struct ConfigKey {
    QLatin1StringView name;
    QLatin1StringView takes;
    bool (*assign)(Config&, const QString&);
};

/// Nodes that differed in these would delete or refuse what the others keep.
constexpr std::array ClusterWideKeys{"retention"_L1,     "mailbox_share"_L1, "sender_quota"_L1,
                                     "max_file_size"_L1, "file_quota"_L1,    "file_retention"_L1,
                                     "room_quota"_L1};

constexpr auto SizeHint = "a size of 1M or more, such as 500M or 2G"_L1;
constexpr auto RetentionHint = "a time in s, m, h or d, such as 30d, or off to keep without end"_L1;

constexpr auto ConfigKeys = std::to_array<ConfigKey>({
    {"listen"_L1, "an IP address and a port, such as 0.0.0.0:7468 or [::]:7468"_L1,
     [](Config& c, const QString& text) {
         return assign(c.listen, Endpoint::parse(text, protocol::DefaultPort));
     }},
    {"host"_L1, "a host with or without a port, such as chat.example.org or [2001:db8::1]:7468"_L1,
     assignHost},
    {"metrics"_L1, "an IP address and a port, such as 127.0.0.1:9468"_L1,
     [](Config& c, const QString& text) {
         return assign(c.metrics, Endpoint::parse(text, DefaultMetricsPort));
     }},
    {"retention"_L1, RetentionHint,
     [](Config& c, const QString& text) { return assignRetention(c.policy.retention, text); }},
    {"mailbox_share"_L1, SizeHint,
     [](Config& c, const QString& text) { return assignSize(c.policy.quota.inOneMailbox, text); }},
    {"sender_quota"_L1, SizeHint,
     [](Config& c, const QString& text) { return assignSize(c.policy.quota.inAllMailboxes, text); }},
    {"max_file_size"_L1, SizeHint,
     [](Config& c, const QString& text) { return assignSize(c.policy.files.maxSize, text); }},
    {"file_quota"_L1, SizeHint,
     [](Config& c, const QString& text) { return assignSize(c.policy.files.quota.bytes, text); }},
    {"file_retention"_L1, RetentionHint,
     [](Config& c, const QString& text) { return assignRetention(c.policy.files.retention, text); }},
    {"room_quota"_L1, SizeHint,
     [](Config& c, const QString& text) { return assignSize(c.policy.roomQuota, text); }},
    {"max_database_size"_L1, SizeHint,
     [](Config& c, const QString& text) { return assignSize(c.maxDatabaseSize, text); }},
    {"max_connections"_L1, "a whole number above 0, such as 5000"_L1,
     [](Config& c, const QString& text) { return assign(c.maxConnections, parseCount(text)); }},
    {"database"_L1, "PostgreSQL's URL"_L1,
     [](Config& c, const QString& text) { return assignSource(c.clusterSources.database, {text}); }},
    {"database_file"_L1, "a file that holds PostgreSQL's URL"_L1,
     [](Config& c, const QString& text) { return assignSource(c.clusterSources.database, {{}, text}); }},
    {"nats"_L1, "NATS's URL"_L1,
     [](Config& c, const QString& text) { return assignSource(c.clusterSources.nats, {text}); }},
    {"nats_file"_L1, "a file that holds NATS's URL"_L1,
     [](Config& c, const QString& text) { return assignSource(c.clusterSources.nats, {{}, text}); }},
    {"s3"_L1, "the URL of an S3 bucket"_L1,
     [](Config& c, const QString& text) { return assignSource(c.clusterSources.s3, {text}); }},
    {"s3_file"_L1, "a file that holds the URL of an S3 bucket"_L1,
     [](Config& c, const QString& text) { return assignSource(c.clusterSources.s3, {{}, text}); }},
});

Result<> applyLine(Config& config, const QByteArray& line, QStringList& seen) {
    static const QRegularExpression setting(uR"(^([^= ]+) ?= ?(["']?)(.*)\2$)"_s);
    const auto text = decodeText(line.split('#').first());
    if (!text)
        return refusal(u"this is not UTF-8 text. Save the file as UTF-8."_s);
    const QString content = text->simplified();
    if (content.isEmpty())
        return {};
    const auto match = setting.match(content);
    if (!match.hasMatch())
        return refusal(u"this is not a setting. Write it as key = value."_s);
    const QString key = match.captured(1).toLower();
    if (seen.contains(key))
        return refusal(u"%1 is set twice. Remove one of the lines."_s.arg(key));
    seen.append(key);
    return config.set(key, match.captured(3));
}

} // namespace

Result<Config> Config::load(const QString& path) {
    Config config;
    QFile file(path);
    if (!file.exists())
        return config;
    if (!file.open(QIODevice::ReadOnly))
        return refusal(u"Cannot read %1: %2. Check its permissions."_s.arg(path, file.errorString()));
    if (file.size() > MaxConfigSize)
        return refusal(u"%1 is over 64 KiB, too large for a config file. Replace or remove it."_s.arg(path));

    QByteArray lines = withoutByteOrderMark(file.readAll()).toByteArray();
    QStringList seen;
    int number = 0;
    for (const QByteArray& line : lines.replace("\r\n", "\n").replace('\r', '\n').split('\n')) {
        ++number;
        if (const auto applied = applyLine(config, line, seen); !applied)
            return refusal(u"%1, line %2: %3"_s.arg(path, QString::number(number), applied.error().detail));
    }
    return config;
}

Result<> Config::set(const QString& key, const QString& value) {
    const auto* found =
        std::ranges::find_if(ConfigKeys, [&](const ConfigKey& row) { return row.name == key; });
    if (found == ConfigKeys.end()) {
        QStringList names;
        for (const ConfigKey& row : ConfigKeys)
            names.append(row.name);
        return refusal(
            u"there is no setting \"%1\". Use one of %2."_s.arg(key.left(40), names.join(u", "_s)));
    }
    if (!found->assign(*this, value))
        return refusal(u"%1 cannot be \"%2\". Give %3."_s.arg(key, value.left(80), found->takes));
    if (std::ranges::count(ClusterWideKeys, found->name) > 0)
        clusterWide[key] = value;
    return {};
}

void Config::shareWith(Store& store) {
    QMap<QString, QString> all = store.settings().clusterWide();
    all.insert(clusterWide);
    store.settings().setClusterWide(all);
    // A newer version may have stored a key that this one does not know.
    for (const auto& [key, value] : all.asKeyValueRange())
        std::ignore = set(key, value);
}

} // namespace sotto::server
