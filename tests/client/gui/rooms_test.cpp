// Rooms in Ben's window, with Ana at the command line. Each case goes on from the one before it.

#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/server_process.h"

using namespace sotto;
using namespace sotto::test;

class RoomsTest : public QObject {
    Q_OBJECT

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_benProfile{u"ben"_s};
    std::unique_ptr<WindowDriver> m_ben;
    QString m_room;
    QString m_question;

    QString anaSays(const QStringList& arguments) const {
        return m_ana.run(QStringList{u"send"_s, m_room} + arguments).values(u"id"_s).value(0);
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start() && m_ana.join(m_server.invite({u"--owner"_s})) &&
                m_ana.succeeds({u"team"_s, u"create"_s, u"Gazette"_s}));
        m_room = m_ana.run({u"room"_s, u"create"_s, u"<b>Lunch</b>"_s, u"--open"_s}).values(u"id"_s).value(0);
        m_question = anaSays({u"Where to?"_s});
        QVERIFY(m_benProfile.join(m_ana.run({u"team"_s, u"invite"_s}).values(u"link"_s).value(0)));
        m_ben = std::make_unique<WindowDriver>(m_benProfile.profilePath());
        QVERIFY(m_ben->waitUntilOnline());
    }

    void cleanupTestCase() { m_ben.reset(); }

    void anOpenRoomIsReadBeforeItIsJoined() {
        m_ben->click("rooms");
        const auto& rooms = m_ben->widget<QListWidget>("openRooms");
        EVENTUALLY_EQUAL(rooms.count(), 1);
        QCOMPARE(m_ben->flaws(), QStringList());
        m_ben->click("previewRoom");
        EVENTUALLY(m_ben->hasRow(u"Where to?"_s));
        QVERIFY(!m_ben->shows("composer"));
        m_ben->click("joinGroup");
        m_ben->widget("composer");
        m_ben->send(u"Hello"_s);
        EVENTUALLY(messageTexts(m_ana.run({u"history"_s, m_room})).contains(u"Hello"_s));
    }

    void aThreadHasItsOwnPane() {
        m_ben->openMenuOf(u"Where to?"_s);
        WindowDriver::chooseFromMenu({u"Reply in a thread"_s});
        m_ben->activate();
        EVENTUALLY_EQUAL(m_ben->focus(), u"threadComposer"_s);
        QCOMPARE(m_ben->flaws(), QStringList());
        m_ben->type(u"The canteen"_s);
        m_ben->press(Qt::Key_Return);
        EVENTUALLY_EQUAL(m_ben->rowWith(u"Where to?"_s).entry().replies, 1);
        QVERIFY(!m_ben->hasRow(u"The canteen"_s));
        EVENTUALLY(messageTexts(m_ana.run({u"history"_s, m_room, u"--thread"_s, m_question}))
                       .contains(u"The canteen"_s));
        m_ben->click("closeThread");
    }

    void aPinShowsAboveTheChat() {
        QVERIFY(m_ana.succeeds({u"pin"_s, m_question}));
        EVENTUALLY(m_ben->text("pinnedText").contains(u"Where to?"_s));
        m_ben->openMenuOf(u"Where to?"_s);
        WindowDriver::chooseFromMenu({u"Unpin"_s});
        EVENTUALLY(!m_ben->shows("pinnedText"));
    }

    void aMentionInAThreadIsFoundInOneView() {
        QVERIFY(!anaSays({u"Fine, @ben"_s, u"--thread"_s, m_question}).isEmpty());
        EVENTUALLY_EQUAL(m_ben->rowWith(u"Where to?"_s).entry().replies, 2);
        m_ben->click("activity");
        auto& entries = m_ben->widget<QListWidget>("entryList");
        EVENTUALLY_EQUAL(entries.count(), 1);
        QCOMPARE(m_ben->flaws(), QStringList());
        entries.setFocus();
        m_ben->press(Qt::Key_Return);
        EVENTUALLY(m_ben->shows("threadPane"));
    }

    void anArchivedRoomTakesNoMessage() {
        QVERIFY(m_ana.succeeds({u"room"_s, u"set"_s, m_room, u"archived"_s, u"on"_s}));
        EVENTUALLY(!m_ben->shows("composer") && !m_ben->shows("threadComposer"));
    }
};

QTEST_MAIN(RoomsTest)
#include "rooms_test.moc"
