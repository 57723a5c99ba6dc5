#include "client/gui/timeline/entry_wording.h"

#include <QLocale>

namespace sotto::gui {

using core::DeliveryState;
using core::EntryKind;

QString EntryWording::event(const core::Entry& entry) {
    const QString& name = entry.conversation;
    switch (entry.kind) {
    default: break;
    case EntryKind::Request:
        return entry.outgoing ? tr("You sent a request") : tr("%1 sent you a request").arg(name);
    case EntryKind::Accepted:
        return entry.outgoing ? tr("You accepted the request") : tr("%1 accepted your request").arg(name);
    case EntryKind::Declined:
        return entry.outgoing ? tr("You declined the request") : tr("%1 declined your request").arg(name);
    case EntryKind::KeyChanged: return tr("Your safety number with %1 has changed").arg(name);
    case EntryKind::Lost: return tr("A message from %1 did not arrive. Ask them to send it again.").arg(name);
    case EntryKind::Unsupported: return tr("%1 sent something that needs a newer version of Sotto").arg(name);
    }
    return {};
}

QString EntryWording::preview(const core::Entry& entry) {
    return entry.text.isEmpty() ? event(entry) : oneLine(entry.text);
}

QString EntryWording::oneLine(const QString& text) {
    constexpr qsizetype Longest = 200;
    QString line = text.simplified();
    if (line.size() <= Longest)
        return line;
    return line.first(line[Longest].isLowSurrogate() ? Longest - 1 : Longest) + u'…';
}

QString EntryWording::spoken(const core::Entry& entry) {
    QStringList parts;
    if (entry.kind != EntryKind::Text)
        parts << event(entry);
    if (!entry.text.isEmpty())
        parts << (entry.outgoing ? tr("You: %1").arg(entry.text) : tr("%1: %2").arg(entry.from, entry.text));
    parts << clock(localTime(entry).time());
    if (entry.outgoing)
        parts << delivery(entry.delivery);
    return parts.join(u", "_s);
}

QString EntryWording::delivery(DeliveryState state) {
    switch (state) {
    case DeliveryState::Sending: return tr("Sending");
    case DeliveryState::Sent: return tr("Sent");
    case DeliveryState::Delivered: return tr("Delivered");
    default: break;
    }
    return tr("Not delivered");
}

QString EntryWording::deliveryIcon(DeliveryState state) {
    switch (state) {
    case DeliveryState::Sending: return u"sending"_s;
    case DeliveryState::Sent: return u"sent"_s;
    case DeliveryState::Delivered: return u"delivered"_s;
    default: break;
    }
    return u"failed"_s;
}

QDateTime EntryWording::localTime(const core::Entry& entry) {
    return QDateTime::fromMSecsSinceEpoch(entry.time.count());
}

QString EntryWording::clock(QTime time) {
    // The C locale's short format has seconds.
    const QLocale locale;
    return locale.toString(time, locale.timeFormat(QLocale::ShortFormat).remove(":ss"_L1));
}

QString EntryWording::day(QDate date) {
    const qint64 daysAgo = date.daysTo(QDate::currentDate());
    if (daysAgo == 0)
        return tr("Today");
    return daysAgo == 1 ? tr("Yesterday") : QLocale().toString(date, QLocale::LongFormat);
}

QString EntryWording::age(const core::Entry& entry) {
    const QDateTime time = localTime(entry);
    const qint64 daysAgo = time.date().daysTo(QDate::currentDate());
    if (daysAgo == 0)
        return clock(time.time());
    if (daysAgo > 0 && daysAgo < 7)
        return QLocale().dayName(time.date().dayOfWeek(), QLocale::ShortFormat);
    return QLocale().toString(time.date(), QLocale::ShortFormat);
}

} // namespace sotto::gui
