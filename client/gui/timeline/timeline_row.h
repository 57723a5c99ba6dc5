#pragma once

#include "client/core/types.h"
#include "client/gui/timeline/message_text.h"

#include <QCoreApplication>

namespace sotto::gui {

/// One entry as the timeline shows it. From the top, each only where it applies: the day, the unread marker,
/// a notice, a bubble and a button. Rectangles and points count from the row's top left.
class TimelineRow {
    Q_DECLARE_TR_FUNCTIONS(TimelineRow)

public:
    /// What the row's neighbours and the view decide.
    struct Placement {
        int width = 0;
        Qt::LayoutDirection direction = Qt::LeftToRight;
        bool startsDay = false;
        bool hasMarker = false;
        bool joinsPrevious = false;
        bool joinsNext = false;

        bool operator==(const Placement&) const = default;
    };

    TimelineRow(core::Entry entry, const QFont& font);

    const core::Entry& entry() const { return m_entry; }
    QDate date() const { return m_date; }
    /// Whether this and the row after it belong to one run of bubbles.
    bool runsInto(const TimelineRow& next) const;

    /// Does nothing if neither has changed.
    void arrange(const Placement& placement, core::DeliveryState delivery);
    /// Shows more of a text that is cut short.
    void showMore();
    void paint(QPainter& painter, const QRect& visible, TextRange selection, bool focused) const;

    const Placement& placement() const { return m_placement; }
    int height() const { return m_height; }
    QRect bubbleRect() const { return m_bubble; }
    QRect statusRect() const { return m_status; }
    QRect buttonRect() const { return m_button; }
    /// Null for a row without a bubble.
    const MessageText* text() const { return m_text.get(); }
    QPoint textOrigin() const { return m_textOrigin; }

private:
    void layOut();
    QRect stack(int gap, QSize size);
    void layOutBubble();
    QString noticeText() const;
    QString statusText() const;
    QString buttonText() const;
    bool hasFailed() const;

    void paintHeadings(QPainter& painter) const;
    void paintBubble(QPainter& painter, const QRect& visible, TextRange selection) const;
    void paintStatus(QPainter& painter) const;

    core::Entry m_entry;
    QFont m_font;
    QDate m_date;
    QString m_clock;
    Placement m_placement;

    int m_budget;
    int m_wrapWidth = 0;
    std::unique_ptr<MessageText> m_text;

    int m_height = 0;
    QRect m_day;
    QRect m_marker;
    QRect m_notice;
    QRect m_bubble;
    QRect m_status;
    QRect m_button;
    QPoint m_textOrigin;
};

} // namespace sotto::gui
