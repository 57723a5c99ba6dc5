#pragma once

#include "client/core/api/types.h"
#include "client/gui/features/timeline/message_text.h"

#include <QCoreApplication>

namespace sotto::gui {

/// A message's bubble. From the top, each only where it applies: the sender, a quote, a picture, the text or
/// a file's name, a note on that file, reactions, and the status. Rectangles and points count from the
/// bubble's top left.
class Bubble {
    Q_DECLARE_TR_FUNCTIONS(Bubble)

public:
    struct Style {
        int maxWidth = 0;
        Qt::LayoutDirection direction = Qt::LeftToRight;
        /// Shown above the message, in groups.
        QString sender;
        bool showsPicture = false;
        bool joinsPrevious = false;
        bool joinsNext = false;
        /// The user's name, whose reaction stands out.
        QString reader;
        /// Shown below a file's name.
        QString fileNote;

        bool operator==(const Style&) const = default;
    };

    enum class Part : std::uint8_t { None, Text, Quote, Picture, File, Reaction, Status, Thread };

    struct Chip {
        QString emoji;
        QStringList people;
        QRect rect;
    };

    /// `entry` outlives the bubble.
    Bubble(const core::Entry& entry, const QFont& font);

    void layOut(const Style& style);
    /// Shows more of a text that is cut short, from the next layOut().
    void showMore();
    /// `picture` is null while it is not there.
    void paint(QPainter& painter, const QRect& visible, TextRange selection, const QImage& picture) const;

    QSize size() const { return m_size; }
    const MessageText& text() const { return *m_text; }
    /// Null if the bubble has no such part.
    QRect rectOf(Part part) const;
    Part partAt(QPoint point) const;
    const QList<Chip>& chips() const { return m_chips; }

private:
    QRect stack(QSize size, int gap);
    void layOutText(int maxWidth);
    void layOutNote(int maxWidth);
    int layOutChips(int maxWidth);
    void layOutStatus(int reach, int maxWidth);
    void finishLayout();
    /// Empty for one person.
    static QString chipCount(const Chip& chip);
    QString quoteText() const;
    QString statusText() const;
    QStringList statusIcons() const;
    bool hasFailed() const;

    void paintOutline(QPainter& painter) const;
    void paintQuote(QPainter& painter) const;
    void paintFile(QPainter& painter, const QImage& picture) const;
    void paintChips(QPainter& painter) const;
    void paintStatus(QPainter& painter) const;

    const core::Entry& m_entry;
    QFont m_font;
    QString m_clock;
    Style m_style;

    int m_budget;
    int m_wrapWidth = 0;
    std::unique_ptr<MessageText> m_text;

    QSize m_size;
    QRect m_sender;
    QRect m_quote;
    QRect m_picture;
    QRect m_file;
    QRect m_textRect;
    QRect m_note;
    QRect m_status;
    QList<Chip> m_chips;
};

} // namespace sotto::gui
