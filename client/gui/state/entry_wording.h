#pragma once

#include "client/core/api/types.h"

#include <QCoreApplication>

namespace sotto::gui {

/// Whether someone wrote it or sent it as a file, as opposed to an event.
bool isMessage(const core::Entry& entry);
/// Whether it has a timer.
bool disappears(const core::Entry& entry);

/// How entries read in the timeline, the chat list, notifications and screen readers.
class EntryWording {
    Q_DECLARE_TR_FUNCTIONS(EntryWording)

public:
    /// What stands in its bubble, if it has one.
    static QString body(const core::Entry& entry);
    static QString fileName(const core::Entry& entry);
    /// The body, with its spoilers hidden.
    static QString discreetBody(const core::Entry& entry);
    /// What happened, for an entry that is no message.
    static QString event(const core::Entry& entry);
    /// The start of the text on one line, or else the event.
    static QString preview(const core::Entry& entry);
    static QString oneLine(const QString& text);
    /// Who said what, when, and how far it got.
    static QString spoken(const core::Entry& entry, bool tellsSpoilers = false);

    static QString delivery(core::DeliveryState state);
    /// The same, with the numbers of a group.
    static QString progress(const core::Entry& entry);
    /// Its author's user name, with a warning if that is also another account's.
    static QString author(const core::Entry& entry);
    static QString deliveryIcon(core::DeliveryState state);
    /// Whom an outgoing entry will never reach. Empty if it has not failed.
    static QString failure(const core::Entry& entry);

    /// When a file leaves the server, or that it has. Empty if it stays.
    static QString whereabouts(const core::FileStatus& status);
    static QString fileSize(qint64 bytes);
    static QString duration(std::chrono::seconds time);
    static QDateTime localTime(const core::Entry& entry);
    static QString clock(QTime time);
    static QString day(QDate date);
    static QString shortDate(QDate date);
    /// As short as the entry's age allows: a time, a weekday or a date.
    static QString age(const core::Entry& entry);

    /// What leads from a chat to the thread that an entry is in, or that stands under it. Empty if there is
    /// none.
    static QString threadLink(const core::Entry& entry);

private:
    static QString timerEvent(const core::Entry& entry);
    static QString groupEvent(const core::Entry& entry);
    /// Empty where it reads as in a group.
    static QString roomEvent(const core::Entry& entry, const QString& name, const QString& people);
    /// For a change whose author is not known.
    static QString groupOutcome(const core::Entry& entry, const QString& person);
    static QString callEvent(const core::Entry& entry);
};

} // namespace sotto::gui
