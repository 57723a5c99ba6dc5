#include "client/gui/features/search/typed_query.h"

#include "common/base/literals.h"

#include <QDateTime>
#include <QRegularExpression>

namespace sotto::gui {

std::optional<core::SearchQuery> parseTypedQuery(const QString& typed) {
    using Holding = core::SearchQuery::Holding;
    static const QRegularExpression Part(uR"re((from|after|before|has):(?:"([^"]*)"|(\S*))|"[^"]*"|\S+)re"_s,
                                         QRegularExpression::CaseInsensitiveOption);
    core::SearchQuery query;
    for (const QRegularExpressionMatch& part : Part.globalMatch(typed)) {
        const QString filter = part.captured(1).toLower();
        const QString value = part.captured(2) + part.captured(3);
        const QDate day = QDate::fromString(value, Qt::ISODate);
        if (filter.isEmpty())
            query.text += part.captured() + u' ';
        else if (filter == "from"_L1)
            query.from = value.startsWith(u'@') ? value.sliced(1) : value;
        else if (filter == "has"_L1 && (value == "file"_L1 || value == "link"_L1))
            query.holding = value == "file"_L1 ? Holding::File : Holding::Link;
        else if (filter != "has"_L1 && day.isValid())
            (filter == "after"_L1 ? query.after : query.before) =
                WallTime(day.startOfDay().toMSecsSinceEpoch());
        else
            return std::nullopt;
    }
    return query;
}

} // namespace sotto::gui
