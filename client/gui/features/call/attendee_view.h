#pragma once

#include "client/voice/call/types.h"

#include <QWidget>

namespace sotto::gui {

/// Everyone in a call as a chip, in as many lines as they need: ringed while they speak, with a sign if they
/// are muted or sound poor.
class AttendeeView : public QWidget {
    Q_OBJECT

public:
    AttendeeView();

    void setAttendees(const QList<voice::Attendee>& attendees);

    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    static QString describe(const voice::Attendee& attendee);
    /// For a layout that runs left to right.
    QList<QRect> chips(int width) const;
    void paintChip(QPainter& painter, const QRect& chip, const voice::Attendee& attendee) const;

    QList<voice::Attendee> m_attendees;
};

} // namespace sotto::gui
