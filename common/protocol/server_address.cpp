#include "common/protocol/server_address.h"

#include <QUrl>

namespace sotto::protocol {

Result<ServerAddress> ServerAddress::parse(const QString& text, quint16 defaultPort) {
    QUrl url;
    url.setAuthority(text.trimmed(), QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || text.contains(u'@') || url.port() == 0)
        return Error{ErrorCode::BadAddress, text};
    return ServerAddress{url.host(QUrl::FullyEncoded), static_cast<quint16>(url.port(defaultPort))};
}

QString ServerAddress::toString() const {
    return (host.contains(u':') ? u"[%1]:%2"_s : u"%1:%2"_s).arg(host, QString::number(port));
}

} // namespace sotto::protocol
