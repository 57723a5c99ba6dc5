// What the window says of messages that are damaged, wait for a group, or do not arrive.

#include "client/core/api/wording.h"
#include "client/gui/state/entry_wording.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/damage.h"
#include "tests/support/raw_database.h"
#include "tests/support/server_process.h"

using namespace sotto;
using namespace sotto::test;
using core::DeliveryState;

class LossTest : public QObject {
    Q_OBJECT

    bool benHas(const QString& text) {
        m_received += m_ben.receive();
        return m_received.contains(text);
    }

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    Cli m_cy{u"cy"_s};
    QString m_group;
    QStringList m_received;
    QTemporaryDir m_folder;
    std::unique_ptr<WindowDriver> m_driver;

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start());
        for (const Cli* person : {&m_ana, &m_ben, &m_cy})
            QVERIFY(person->join(m_server.invite()));
        QVERIFY(m_ana.befriend(m_ben));
        m_group = m_ana.run({u"group"_s, u"create"_s, u"Desk"_s, u"ben"_s, u"cy"_s}).values(u"id"_s).value(0);
        QVERIFY(m_ben.succeeds({u"send"_s, u"ana"_s, u"--lines"_s}, "before\nspoilt\nafter\n"));
        QCOMPARE(m_ana.receive().size(), 3);
    }

    void cleanupTestCase() { m_driver.reset(); }

    void aDamagedMessageIsOneRowAndWhatSkipsItSaysSo() {
        const QString database = m_ana.profilePath() + u"/profile.db"_s;
        const QVariantList sealed = runSql(database, "SELECT sealed FROM messages ORDER BY id DESC LIMIT 2");
        QCOMPARE(flipBitIn(database, sealed.value(1).toByteArray()), 1);
        m_driver = std::make_unique<WindowDriver>(m_ana.profilePath());
        QVERIFY(m_driver->waitUntilOnline());
        m_driver->choose("chatList", u"ben"_s);
        EVENTUALLY(m_driver->hasRow(u"before"_s) && m_driver->hasRow(u"after"_s));
        const gui::TimelineView& view = m_driver->timeline();
        QCOMPARE(gui::EntryWording::event(view.row(view.rowCount() - 2).entry()),
                 u"A message is damaged on this computer and cannot be read"_s);
        m_driver->attend();
        EVENTUALLY_EQUAL(m_driver->row("chatList", u"ben"_s).unread, 0);

        const QString skipped = core::describe({ErrorCode::RowsDamaged, u"1"_s});
        m_driver->press(Qt::Key_F, Qt::ControlModifier);
        m_driver->type(u"after"_s);
        EVENTUALLY_EQUAL(m_driver->text("searchSkipped"), skipped);
        m_driver->press(Qt::Key_Escape);
        m_driver->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Export, unencrypted"_s, u"As JSON…"_s});
        m_driver->choosePath(m_folder.filePath(u"chat.json"_s));
        EVENTUALLY_EQUAL(m_driver->text("exportSkipped"), skipped);
        m_driver->click("closeSheet");
        m_driver->click("settings");
        m_driver->click("backupSettings");
        m_driver->fill("backupPassphrase", Passphrase);
        m_driver->click("writeBackup");
        m_driver->choosePath(m_folder.filePath(u"ana.backup"_s));
        EVENTUALLY(m_driver->shows("backupWritten"));
        QCOMPARE(m_driver->text("backupError"), skipped);
    }

    void afterARestoreAGroupSaysWhatItWaitsFor() {
        m_driver.reset();
        m_driver = std::make_unique<WindowDriver>(m_folder.filePath(u"restored"_s), QString());
        m_driver->click("restoreBackup");
        m_driver->fill("backupPath", m_folder.filePath(u"ana.backup"_s));
        m_driver->fill("backupPassphrase", Passphrase);
        m_driver->click("restore");
        QVERIFY(m_driver->waitUntilOnline());
        m_driver->choose("chatList", m_group);
        EVENTUALLY(m_driver->shows("catchingUp"));
        m_driver->send(u"I am back"_s);
        QCOMPARE(m_driver->rowWith(u"I am back"_s).entry().delivery, DeliveryState::Sending);
        EVENTUALLY(benHas(u"I am back"_s));
        EVENTUALLY(!m_driver->shows("catchingUp"));
    }

    void aMessageThatMissesOneMemberNamesThem() {
        QCOMPARE(m_server.admin({u"remove"_s, u"cy"_s}).exitCode, 0);
        m_driver->send(u"to all"_s);
        EVENTUALLY(!m_driver->rowWith(u"to all"_s).failureRect().isNull());
        QCOMPARE(gui::EntryWording::failure(m_driver->rowWith(u"to all"_s).entry()),
                 u"Not delivered to cy"_s);
        EVENTUALLY(benHas(u"to all"_s));
        EVENTUALLY_EQUAL(m_driver->rowWith(u"to all"_s).entry().delivery, DeliveryState::Delivered);
        QVERIFY(!m_driver->rowWith(u"to all"_s).failureRect().isNull());
    }

    void anArchivedChatComesBackWithItsCount() {
        m_driver->choose("chatList", u"ben"_s);
        m_driver->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Archive"_s});
        m_driver->choose("chatList", m_group);
        EVENTUALLY_EQUAL(m_driver->listed("chatList"), QStringList{m_group});
        m_driver->attend();
        EVENTUALLY_EQUAL(m_driver->window().windowTitle(), u"ana – Sotto"_s);
        QVERIFY(m_ben.send(m_ana, u"news"_s));
        EVENTUALLY_EQUAL(m_driver->row("chatList", u"ben"_s).unread, 1);
        QCOMPARE(m_driver->window().windowTitle(), u"(1) ana – Sotto"_s);
        QVERIFY(!m_driver->shows("archiveTab"));
    }
};

QTEST_MAIN(LossTest)
#include "loss_test.moc"
