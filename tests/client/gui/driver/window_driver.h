#pragma once

#include "client/gui/app/main_window.h"
#include "client/gui/features/timeline/timeline_view.h"
#include "client/gui/state/list_row.h"
#include "tests/support/cli.h"

#include <QListWidget>
#include <QTest>

#include <atomic>

#define EVENTUALLY(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, sotto::test::PatienceMs)
#define EVENTUALLY_EQUAL(actual, expected)                                                                   \
    QTRY_COMPARE_WITH_TIMEOUT(actual, expected, sotto::test::PatienceMs)

namespace sotto::test {

/// One person's window, worked as a user works it. Widgets are found by their object names.
class WindowDriver {
public:
    /// By default the window reaches no desktop service.
    explicit WindowDriver(const QString& profile, const QString& passphrase = Passphrase,
                          const platform::Desktop& desktop = {});

    gui::MainWindow& window() { return m_window; }
    /// Brings the window to the front.
    void activate();
    /// Also moves the pointer, as someone who sits down at it does.
    void attend();
    /// Sets the window's clock on by as long as a person counts as being there.
    void walkAway() { m_clock.ahead += WallTime(gui::Attendance::Span).count(); }
    /// Waits for the chats and for the server, and puts every model under a QAbstractItemModelTester.
    [[nodiscard]] bool waitUntilOnline();

    /// A visible widget. The test ends if none appears.
    template <typename T = QWidget>
    T& widget(const char* name) {
        return dynamic_cast<T&>(waitFor(name));
    }
    bool shows(const char* name) const { return findVisible(name) != nullptr; }
    /// Of a label, a field or the composer; empty while that is hidden.
    QString text(const char* name) const;
    /// The object name of the widget that keys go to.
    QString focus() const;

    void click(const char* name);
    /// Replaces what a field holds.
    void fill(const char* name, const QString& text);
    /// Types wherever the focus is, with Shift+Enter for each line break.
    void type(const QString& text);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void send(const QString& text);

    /// The names in "chatList" or "peopleList".
    QStringList listed(const char* list) const;
    gui::ListRow row(const char* list, const QString& name) const;
    /// Clicks that row, once it is there.
    void choose(const char* list, const QString& name);

    gui::TimelineView& timeline() const { return *m_window.findChild<gui::TimelineView*>(u"timeline"_s); }
    /// The timeline's last row.
    core::Entry lastEntry() const;
    /// The texts of the rows that are at least partly in view.
    QStringList visibleTexts() const;
    /// Turns a point of a row into one of the timeline's viewport.
    QPoint inViewport(int row, QPoint point) const;

    /// The last row whose text is this, once it is there.
    const gui::TimelineRow& rowWith(const QString& text) const;
    /// Whether the timeline has such a row now.
    bool hasRow(const QString& text) const { return indexOfRow(text) >= 0; }
    void clickPart(const QString& text, gui::Bubble::Part part);
    /// Right-clicks that message.
    void openMenuOf(const QString& text);
    /// The texts of the items of the open menu.
    static QStringList menuItems();
    /// Chooses from the open menu, going through its submenus.
    static void chooseFromMenu(const QStringList& path);
    /// Answers the open file dialog.
    void choosePath(const QString& path);
    /// Clicks the item that starts like this in a list in a dialog, once it is there.
    void chooseItem(const char* list, const QString& start);

    /// Says what is wrong with each label that could read markup and each control without an accessible name.
    QStringList flaws() const;

private:
    struct FastClock : Clock {
        WallTime now() const override { return SystemClock().now() + WallTime(ahead); }
        std::atomic<qint64> ahead = 0;
    };

    QWidget* findVisible(const char* name) const;
    QWidget& waitFor(const char* name) const;
    int indexOfRow(const QString& text) const;
    QPoint pointOf(const QString& text, gui::Bubble::Part part) const;
    QModelIndex indexOf(const char* list, const QString& name) const;

    crypto::Provider m_crypto;
    FastClock m_clock;
    gui::MainWindow m_window;
};

} // namespace sotto::test
