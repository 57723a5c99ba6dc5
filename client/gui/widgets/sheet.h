#pragma once

#include "client/gui/widgets/controls.h"

#include <QDialog>
#include <QPointer>

namespace sotto::gui {

/// Something that opens inside the window. Show it with open(). It deletes itself when it closes, and goes
/// with its screen.
class Sheet : public QDialog {
    Q_OBJECT

public:
    enum class Place : std::uint8_t {
        /// For a decision: a card over the dimmed screen, which it keeps the keys and the pointer from.
        Dialog,
        /// A card at its opener. A click elsewhere closes it.
        Popover,
        /// Beside the chat, which stays in use.
        Side,
        /// In the place of the whole screen.
        Page,
        /// A part of a page, by openIn().
        Section,
    };

    /// `opener` is any widget of the screen.
    Sheet(const QString& title, const QString& name, QWidget* opener, Place place = Place::Dialog);

    /// Whether a sheet hides the screen that holds `widget`.
    static bool covers(QWidget* widget);

    void open() override;
    /// Shows a dialog as a section, in a widget that has a layout.
    void openIn(QWidget& page);
    void done(int result) override;

    QBoxLayout& body() { return *m_body; }

protected:
    void addHeading(const QString& text);
    /// Before the button that closes it.
    void addToTitle(QWidget* control);
    /// Makes room for content of this width.
    void widen(int width);

    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void setCovered(bool covered);
    void fill();
    void placeAtOpener();

    Place m_place;
    QPointer<QWidget> m_opener;
    QWidget* m_card;
    QBoxLayout* m_body;
    QToolButton* m_close;
    QBoxLayout* m_title;
    QPointer<QWidget> m_focusBefore;
    /// The dialog that this one was opened from, which is out of sight meanwhile.
    QPointer<Sheet> m_covered;
};

/// Where a screen shows its sheet of Place::Side, one at a time.
class SideSlot : public QWidget {
    Q_OBJECT

public:
    SideSlot();

    void hold(Sheet& sheet);
    /// Null if there is none.
    Sheet* sheet() const { return m_sheet; }

Q_SIGNALS:
    void changed();

private:
    QPointer<Sheet> m_sheet;
};

} // namespace sotto::gui
