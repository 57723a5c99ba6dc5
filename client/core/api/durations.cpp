#include "client/core/api/durations.h"

#include "common/base/literals.h"

#include <QRegularExpression>

#include <span>

namespace sotto::core {
namespace {

/// Longest first.
constexpr std::array<std::pair<char16_t, std::chrono::seconds>, 5> DurationUnits{
    {{u'w', std::chrono::weeks(1)}, {u'd', std::chrono::days(1)}, {u'h', 1h}, {u'm', 1min}, {u's', 1s}}};

} // namespace

QString formatDuration(std::chrono::seconds duration) {
    for (const auto& [letter, unit] : std::span(DurationUnits).subspan(1)) {
        if (duration > 0s && duration % unit == 0s)
            return QString::number(duration / unit) + letter;
    }
    return u"off"_s;
}

Result<std::chrono::seconds> parseDuration(const QString& text) {
    static const QRegularExpression shape(u"^(?:off|([0-9]{1,9}) *([wdhms]?))$"_s);
    const QRegularExpressionMatch match = shape.match(text.trimmed().toLower());
    if (!match.hasMatch())
        return ErrorCode::BadTimer;
    const auto* unit = std::ranges::find_if(
        DurationUnits, [&](const auto& one) { return match.capturedView(2) == QChar(one.first); });
    return std::chrono::seconds((unit == DurationUnits.end() ? 1s : unit->second) *
                                match.capturedView(1).toInt());
}

} // namespace sotto::core
