#pragma once

#include "client/gui/features/timeline/bubble.h"

namespace sotto::gui {

/// One entry as the timeline shows it. From the top, each only where it applies: the day, the unread marker,
/// a notice, a bubble, the link to a thread, a button and a failure. Rectangles and points count from the
/// row's top left.
class TimelineRow {
    Q_DECLARE_TR_FUNCTIONS(TimelineRow)

public:
    /// The place of a picture in its album. Two halves share one line, and each has its full height.
    enum class Tile : std::uint8_t { None, Whole, FirstHalf, SecondHalf };

    /// What the row's neighbours and the view decide.
    struct Placement {
        int width = 0;
        Qt::LayoutDirection direction = Qt::LeftToRight;
        bool startsDay = false;
        bool hasMarker = false;
        bool joinsPrevious = false;
        bool joinsNext = false;
        QString sender;
        bool showsPicture = false;
        /// Leaves room for the sender's avatar, which the view paints.
        bool indented = false;
        QString reader;
        QString fileNote;
        /// Not inside a thread.
        bool linksToThread = false;
        Tile tile = Tile::None;

        bool operator==(const Placement&) const = default;
    };

    TimelineRow(core::Entry entry, const QFont& font);
    Q_DISABLE_COPY_MOVE(TimelineRow)
    ~TimelineRow() = default;

    const core::Entry& entry() const { return m_entry; }
    QDate date() const { return m_date; }
    /// Whether `entry` would look like this row, apart from its delivery.
    bool shows(const core::Entry& entry) const;
    /// Whether this and the row after it belong to one run of bubbles.
    bool runsInto(const TimelineRow& next) const;

    /// Takes how far `present` has come. Does nothing if neither has changed.
    void arrange(const Placement& placement, const core::Entry& present);
    /// Shows more of a text that is cut short.
    void showMore();
    void paint(QPainter& painter, const QRect& visible, const Bubble::Scene& scene, bool focused) const;

    const Placement& placement() const { return m_placement; }
    int height() const { return m_height; }
    /// Null for a row without one; text() also for a file without a caption.
    const Bubble* bubble() const { return m_bubble.get(); }
    MessageText* text() const { return m_bubble ? m_bubble->text() : nullptr; }
    QRect bubbleRect() const { return m_bubbleRect; }
    /// What the entry says: its bubble without the padding, or else its notice.
    QRect messageRect() const;
    QRect rectOf(Bubble::Part part) const;
    QPoint textOrigin() const { return rectOf(Bubble::Part::Text).topLeft(); }
    /// Null unless the row ends a run and is indented.
    QRect avatarRect() const;
    QRect threadRect() const { return m_thread; }
    /// Of Entry::repliers, which the view paints.
    QRect replierRect(int index) const;
    QRect buttonRect() const { return m_button; }
    /// Null unless the row says whom it did not reach.
    QRect failureRect() const { return m_failure; }

private:
    void layOut();
    QRect stack(int gap, QSize size);
    void layOutBubble();
    void layOutThread();
    int facesWidth() const;
    void layOutFailure();
    QString noticeText() const;
    QString failureText() const;
    QString buttonText() const;
    void paintHeadings(QPainter& painter) const;
    void paintNotice(QPainter& painter) const;

    core::Entry m_entry;
    QFont m_font;
    QDate m_date;
    Placement m_placement;
    std::unique_ptr<Bubble> m_bubble;

    int m_height = 0;
    QRect m_day;
    QRect m_marker;
    QRect m_notice;
    QRect m_bubbleRect;
    QRect m_thread;
    QRect m_button;
    QRect m_failure;
};

} // namespace sotto::gui
