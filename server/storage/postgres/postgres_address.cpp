#include "server/storage/postgres/postgres_address.h"

#include <QRegularExpression>
#include <QUrl>

namespace sotto::server {

std::optional<PostgresAddress> PostgresAddress::parse(const QString& url) {
    static const QRegularExpression whole(
        uR"(^postgres(?:ql)?://(?:([^:/?\s]*)(?::([^/?\s]*))?@)?([^/?@\s]*)(?:/([^/?@\s]*))?(?:\?([^@\s]*))?$)"_s);
    static const QRegularExpression hostAndPort(uR"(^(?|\[([^\]]+)\]|([^:]*))(?::(\d{1,5}))?$)"_s);
    static const QRegularExpression parameter(uR"(^([a-z_]+)=(.*)$)"_s);
    const auto parts = whole.match(url);
    if (!parts.hasMatch())
        return std::nullopt;

    PostgresAddress address;
    const auto set = [&](const QString& name, const QString& value) {
        if (!value.isEmpty())
            address.parameters[name] = QUrl::fromPercentEncoding(value.toUtf8());
    };
    QStringList hosts;
    QStringList ports;
    for (const QString& entry : parts.captured(3).split(u',')) {
        const auto host = hostAndPort.match(entry);
        if (!host.hasMatch())
            return std::nullopt;
        hosts.append(host.captured(1));
        ports.append(host.captured(2));
    }
    set(u"user"_s, parts.captured(1));
    set(u"password"_s, parts.captured(2));
    set(u"host"_s, hosts.join(u','));
    set(u"port"_s, ports.join(u','));
    set(u"dbname"_s, parts.captured(4));
    for (const QString& entry : parts.captured(5).split(u'&', Qt::SkipEmptyParts)) {
        const auto pair = parameter.match(entry);
        if (!pair.hasMatch())
            return std::nullopt;
        set(pair.captured(1), pair.captured(2));
    }
    if (const QString timeout = address.parameters.take(u"call_timeout"_s); !timeout.isEmpty())
        address.callTimeout = std::chrono::seconds(timeout.toUShort());
    return address.callTimeout > 0s ? std::optional(address) : std::nullopt;
}

QString PostgresAddress::toString() const {
    const QStringList ports = parameters.value(u"port"_s).split(u',');
    QStringList hosts = parameters.value(u"host"_s).split(u',');
    for (qsizetype index = 0; index < hosts.size(); ++index) {
        if (hosts[index].contains(u':'))
            hosts[index] = u'[' + hosts[index] + u']';
        if (!ports.value(index).isEmpty())
            hosts[index] += u':' + ports[index];
    }
    return hosts.join(u',') + u'/' + parameters.value(u"dbname"_s);
}

} // namespace sotto::server
