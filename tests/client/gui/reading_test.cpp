// What counts as read, and where the window opens. Ana has the window; Ben and Cy write with sotto-cli.

#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/server_process.h"

#include <QScrollBar>

using namespace sotto;
using namespace sotto::test;

class ReadingTest : public QObject {
    Q_OBJECT

    void start() {
        m_driver.reset();
        m_driver = std::make_unique<WindowDriver>(m_ana.profilePath());
        QVERIFY(m_driver->waitUntilOnline());
    }

    void lockAndUnlock() {
        m_driver->press(Qt::Key_L, Qt::ControlModifier);
        m_driver->widget("unlockScreen");
        m_driver->type(Passphrase);
        m_driver->press(Qt::Key_Return);
        QVERIFY(m_driver->waitUntilOnline());
    }

    int unread(const QString& name = u"ben"_s) const { return m_driver->row("chatList", name).unread; }

    /// Gives the window several times as long as it takes to read something.
    bool readsNothing(const QString& name = u"ben"_s) const {
        const int before = unread(name);
        return before > 0 && !QTest::qWaitFor([&] { return unread(name) != before; },
                                              static_cast<int>(3 * gui::ReadWatch::Dwell.count()));
    }

    void benSends(const QByteArray& word, int count) {
        const int before = unread();
        QByteArray lines;
        for (int number = 1; number <= count; ++number)
            lines += word + ' ' + QByteArray::number(number) + '\n';
        QVERIFY(m_ben.succeeds({u"send"_s, u"ana"_s, u"--lines"_s}, lines));
        EVENTUALLY_EQUAL(unread(), before + count);
    }

    /// The texts that start with `word` and are wholly in view.
    QStringList inView(const QString& word) const {
        QStringList texts;
        for (int row = 0; row < view().rowCount(); ++row) {
            const QString& text = view().row(row).entry().text;
            if (text.startsWith(word) && view().viewport()->rect().contains(view().messageRect(row)))
                texts << text;
        }
        return texts;
    }

    void markAllRead() {
        m_driver->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Mark as read"_s});
        EVENTUALLY_EQUAL(unread(), 0);
        QVERIFY(!m_driver->shows("jumpToUnread") && !m_driver->shows("unreadBelow"));
    }

    gui::TimelineView& view() const { return m_driver->timeline(); }

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    Cli m_cy{u"cy"_s};
    std::unique_ptr<WindowDriver> m_driver;

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start());
        for (const Cli* person : {&m_ana, &m_ben, &m_cy})
            QVERIFY(person->join(m_server.invite()));
        QVERIFY(m_ana.befriend(m_ben) && m_ana.befriend(m_cy));
        QVERIFY(m_cy.send(m_ana, u"not yet"_s) && m_ana.succeeds({u"users"_s}));
    }

    void cleanupTestCase() { m_driver.reset(); }

    void aWindowThatWasLeftWithNoChatOpensWithNone() {
        start();
        QVERIFY(m_driver->shows("noChat"));
        lockAndUnlock();
        QVERIFY(m_driver->shows("noChat"));
        m_driver->choose("chatList", u"cy"_s);
        EVENTUALLY_EQUAL(unread(u"cy"_s), 0);
    }

    void neitherAStartNorTheFocusNorAMadeUpEventIsAPerson() {
        m_driver.reset();
        QVERIFY(m_cy.send(m_ana, u"anyone there?"_s));
        start();
        EVENTUALLY(m_driver->visibleTexts().contains("anyone there?"_L1) && unread(u"cy"_s) == 1);
        QKeyEvent key(QEvent::KeyPress, Qt::Key_Shift, {});
        QMouseEvent move(QEvent::MouseMove, QPointF(90, 90), QPointF(490, 190), Qt::NoButton, {}, {});
        QApplication::sendEvent(view().viewport(), &key);
        QApplication::sendEvent(view().viewport(), &move);
        QVERIFY(readsNothing(u"cy"_s));
        QVERIFY(m_driver->rowWith(u"anyone there?"_s).placement().hasMarker);
        m_driver->attend();
        EVENTUALLY_EQUAL(unread(u"cy"_s), 0);
    }

    void aMessageWaitsForSomeoneWhoHasWalkedAway() {
        m_driver->walkAway();
        QVERIFY(m_cy.send(m_ana, u"at lunch?"_s));
        EVENTUALLY_EQUAL(unread(u"cy"_s), 1);
        QVERIFY(readsNothing(u"cy"_s));
    }

    void aSheetHidesWhatIsBehindIt() {
        m_driver->press(Qt::Key_Comma, Qt::ControlModifier);
        m_driver->attend();
        QVERIFY(readsNothing(u"cy"_s));
        m_driver->press(Qt::Key_Escape);
        EVENTUALLY_EQUAL(unread(u"cy"_s), 0);
    }

    void sendingALineReadsOnlyWhatWasOnScreen() {
        QVERIFY(m_ben.succeeds({u"timer"_s, u"ana"_s, u"1h"_s}));
        EVENTUALLY(m_driver->row("chatList", u"ben"_s).detail.contains("disappear"_L1));
        benSends("timed", 60);
        m_driver->choose("chatList", u"ben"_s);
        EVENTUALLY(inView(u"timed"_s).contains("timed 1"_L1));
        QStringList seen = inView(u"timed"_s);
        EVENTUALLY_EQUAL(unread(), 60 - seen.size());
        QCOMPARE(m_driver->text("unreadBelow"), QString::number(unread()));

        m_driver->send(u"a line"_s);
        EVENTUALLY(m_driver->visibleTexts().contains("a line"_L1));
        const QString firstLeft = u"timed %1"_s.arg(seen.size() + 1);
        seen += inView(u"timed"_s);
        EVENTUALLY_EQUAL(unread(), 60 - seen.size());
        QVERIFY(readsNothing());
        QCOMPARE(m_driver->text("jumpToUnread"), u"%1 unread"_s.arg(unread()));
        QCOMPARE(m_driver->flaws(), QStringList());

        QVERIFY(m_ben.receive().contains("a line"_L1));
        QStringList toldRead;
        for (const QJsonObject& entry : m_ben.run({u"history"_s, u"ana"_s}).objects()) {
            if (entry["delivery"_L1] == "read"_L1 && entry["text"_L1].toString().startsWith("timed"_L1))
                toldRead << entry["text"_L1].toString();
        }
        QCOMPARE(toldRead, seen);

        m_driver->click("jumpToUnread");
        EVENTUALLY(inView(u"timed"_s).contains(firstLeft));
        QVERIFY(m_driver->rowWith(firstLeft).placement().hasMarker);
        markAllRead();
    }

    void aDisappearingMessageWaitsForAnActionAfterItCame() {
        m_driver->click("jumpToLatest");
        m_driver->attend();
        benSends("burn", 1);
        QVERIFY(readsNothing());
        m_driver->attend();
        EVENTUALLY_EQUAL(unread(), 0);
    }

    void aLongDisappearingMessageIsReadOnceAllOfItHasShown() {
        const QString text = u"A long statement. "_s.repeated(160);
        QVERIFY(m_ben.send(m_ana, text));
        EVENTUALLY(m_driver->rowWith(text).text()->isCut() && unread() == 1);
        m_driver->attend();
        QVERIFY(readsNothing());
        m_driver->press(Qt::Key_PageUp);
        QVERIFY(readsNothing());
        view().activate(view().rowCount() - 1);
        QVERIFY(!m_driver->rowWith(text).text()->isCut());
        m_driver->press(Qt::Key_PageDown);
        QVERIFY(view().messageRect(view().rowCount() - 1).bottom() > view().height());
        QVERIFY(readsNothing());
        m_driver->press(Qt::Key_PageDown);
        EVENTUALLY_EQUAL(unread(), 0);
        QVERIFY(m_ben.succeeds({u"timer"_s, u"ana"_s, u"off"_s}));
        EVENTUALLY(m_driver->lastEntry().kind == core::EntryKind::TimerSet);
        view().jumpToLatest();
        m_driver->attend();
        EVENTUALLY_EQUAL(unread(), 0);
    }

    void aSearchResultReadsNothingAboveIt() {
        m_driver->choose("chatList", u"cy"_s);
        benSends("row", 200);
        m_driver->press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        m_driver->fill("query", u"row 120"_s);
        EVENTUALLY_EQUAL(m_driver->listed("hits").size(), 1);
        m_driver->press(Qt::Key_Return);
        EVENTUALLY(inView(u"row"_s).contains("row 120"_L1));
        const QStringList seen = inView(u"row"_s);
        EVENTUALLY_EQUAL(unread(), 200 - seen.size());
        QVERIFY(m_driver->shows("jumpToUnread") && m_driver->shows("unreadBelow"));
    }

    void rowsThatFlyPastStayUnread() {
        const int before = unread();
        QScrollBar* bar = view().verticalScrollBar();
        const int home = bar->value();
        m_driver->attend();
        for (const int step : {1, 2, 1, 0}) {
            bar->setValue(home - (step * bar->pageStep()));
            view().viewport()->repaint();
        }
        QVERIFY(readsNothing());
        QCOMPARE(unread(), before);
    }

    void aStartAndAnUnlockReturnToThePlaceThatWasLeft() {
        const QStringList place = m_driver->visibleTexts();
        const int before = unread();
        QVERIFY(m_cy.send(m_ana, u"now on top"_s));
        EVENTUALLY_EQUAL(m_driver->listed("chatList").front(), u"cy"_s);
        lockAndUnlock();
        EVENTUALLY_EQUAL(m_driver->visibleTexts(), place);
        start();
        EVENTUALLY_EQUAL(m_driver->visibleTexts(), place);
        m_driver->attend();
        QVERIFY(readsNothing(u"cy"_s));
        QCOMPARE(unread(), before);
    }

    void aReaderWhoWasAtTheEndBeginsWithWhatCameSince() {
        m_driver->click("jumpToLatest");
        EVENTUALLY(m_driver->visibleTexts().contains("row 200"_L1));
        start();
        EVENTUALLY(m_driver->visibleTexts().contains("row 200"_L1));
        m_driver.reset();
        QVERIFY(m_ben.succeeds({u"send"_s, u"ana"_s, u"--lines"_s}, "since\n"_ba + "more\n"_ba.repeated(40)));
        QVERIFY(m_ana.succeeds({u"users"_s}));
        start();
        EVENTUALLY(m_driver->visibleTexts().contains("since"_L1));
        QVERIFY(m_driver->rowWith(u"since"_s).placement().hasMarker);

        m_driver->press(Qt::Key_Equal, Qt::ControlModifier);
        m_driver.reset();
        QFile preferences(m_ana.profilePath() + u"/window.ini"_s);
        QVERIFY(preferences.open(QIODevice::ReadOnly));
        QVERIFY(!preferences.readAll().contains("ben"));
    }
};

QTEST_MAIN(ReadingTest)
#include "reading_test.moc"
