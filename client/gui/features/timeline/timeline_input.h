#pragma once

#include "client/gui/features/timeline/hover_bar.h"

namespace sotto::gui {

/// The mouse and the keyboard in a TimelineView, which owns it: selecting, copying, links and buttons.
class TimelineInput : public QObject {
    Q_OBJECT

public:
    explicit TimelineInput(TimelineView& view);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// What lies under a point of the viewport.
    struct Hit {
        int index = -1;
        Bubble::Part part = Bubble::Part::None;
        bool onButton = false;
        bool onFailure = false;
        text::Span link;
        bool onSpoiler = false;
        /// Of the block whose button it is on.
        QString code;
        int option = -1;
        Bubble::Chip chip;

        bool onBubble() const { return part != Bubble::Part::None; }
    };

    Hit hitAt(QPoint point) const;
    int positionAt(int index, QPoint point) const;

    bool filterViewport(QEvent* event);
    bool withLeftButton(const QEvent& event, void (TimelineInput::*handler)(QPoint));
    void press(QPoint point);
    void move(const QMouseEvent& event);
    void release(QPoint point);
    void click(const Hit& hit, QPoint point);
    void doubleClick(QPoint point);
    void open(const text::Span& link);
    void showToolTip(const QHelpEvent& event);
    void showMenu(int index, const QList<text::Span>& links, QPoint globalPosition);
    void showMenuAt(const QContextMenuEvent& event);
    void showMenuForCurrentRow();
    bool pressKey(const QKeyEvent& event);
    /// The selected part of the current message, or all of it.
    QString textToCopy() const;

    TimelineView& m_view;
    HoverBar* m_hoverBar;
    bool m_isPicking = false;
    std::optional<QPoint> m_pressPoint;
    int m_pressPosition = 0;
};

} // namespace sotto::gui
