#include "server/setup/quantities.h"

#include <QLocale>
#include <QRegularExpression>

namespace sotto::server {
namespace {

/// `units` holds one letter for each of `factors`; `suffix` is a pattern for what may follow it.
std::optional<qint64> parseWithUnit(const QString& text, const QString& units, const QString& suffix,
                                    const std::array<qint64, 4>& factors, qint64 highest) {
    const QRegularExpression pattern(u"^([0-9]+)\\s*([%1])%2$"_s.arg(units, suffix),
                                     QRegularExpression::UseUnicodePropertiesOption);
    const auto match = pattern.match(text.trimmed().toLower());
    const auto number = parseCount(match.captured(1));
    if (!number)
        return std::nullopt;
    const qint64 factor = factors.at(units.indexOf(match.captured(2)));
    return *number <= highest / factor ? std::optional(*number * factor) : std::nullopt;
}

} // namespace

std::optional<std::chrono::seconds> parseDuration(const QString& text) {
    const std::chrono::seconds longest = std::chrono::years(100);
    const auto seconds = parseWithUnit(text, u"smhd"_s, {}, {1, 60, 3600, 86'400}, longest.count());
    return seconds ? std::optional(std::chrono::seconds(*seconds)) : std::nullopt;
}

std::optional<qint64> parseSize(const QString& text) {
    return parseWithUnit(text, u"kmgt"_s, u"(?:i?b)?"_s, {1LL << 10, 1LL << 20, 1LL << 30, 1LL << 40},
                         1LL << 60);
}

std::optional<qint64> parseCount(const QString& text) {
    const qint64 number = text.toLongLong();
    return number > 0 ? std::optional(number) : std::nullopt;
}

QString formatSize(qint64 bytes) {
    return QLocale::c().formattedDataSize(bytes, 1);
}

} // namespace sotto::server
