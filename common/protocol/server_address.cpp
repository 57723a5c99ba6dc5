#include "common/protocol/server_address.h"

#include <QUrl>

#include <algorithm>

namespace sotto::protocol {
namespace {

/// Such as a typographic quote or dash, which QUrl would encode into a name that nobody has.
bool isForeignSign(char32_t character) {
    constexpr std::u32string_view AllowedInNames = U"\u00b7\u3002\u30fb\uff0e\uff61";
    return character > 0x7f && (QChar::isPunct(character) || QChar::isSymbol(character)) &&
           AllowedInNames.find(character) == std::u32string_view::npos;
}

} // namespace

Result<ServerAddress> ServerAddress::parse(const QString& text, quint16 defaultPort) {
    QUrl url;
    url.setAuthority(text.trimmed(), QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || text.contains(u'@') || url.port() == 0 ||
        std::ranges::any_of(text.toUcs4(), isForeignSign))
        return Error{ErrorCode::BadAddress, text};
    return ServerAddress{url.host(QUrl::FullyEncoded), static_cast<quint16>(url.port(defaultPort))};
}

QString ServerAddress::toString() const {
    return (host.contains(u':') ? u"[%1]:%2"_s : u"%1:%2"_s).arg(host, QString::number(port));
}

} // namespace sotto::protocol
