#pragma once

#include "client/core/types.h"

#include <QCoreApplication>

namespace sotto::gui {

/// How entries read in the timeline, the chat list, notifications and screen readers.
class EntryWording {
    Q_DECLARE_TR_FUNCTIONS(EntryWording)

public:
    /// What happened, for every kind but Text.
    static QString event(const core::Entry& entry);
    /// The start of the text on one line, or else the event.
    static QString preview(const core::Entry& entry);
    static QString oneLine(const QString& text);
    /// Who said what, when, and how far it got.
    static QString spoken(const core::Entry& entry);

    static QString delivery(core::DeliveryState state);
    static QString deliveryIcon(core::DeliveryState state);

    static QDateTime localTime(const core::Entry& entry);
    static QString clock(QTime time);
    static QString day(QDate date);
    /// As short as the entry's age allows: a time, a weekday or a date.
    static QString age(const core::Entry& entry);
};

} // namespace sotto::gui
