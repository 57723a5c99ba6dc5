// A recovery link, made and used in the window. Each case goes on from the one before it.

#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/raw_database.h"
#include "tests/support/server_process.h"

using namespace sotto;
using namespace sotto::test;

class RecoveryTest : public QObject {
    Q_OBJECT

    ServerProcess m_server;
    Cli m_lost{u"ana"_s};
    Cli m_new{u"ana"_s};
    Cli m_ben{u"ben"_s};
    std::unique_ptr<WindowDriver> m_ana;
    QString m_link;

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start() && m_lost.join(m_server.invite()) && m_ben.join(m_server.invite()));
        QVERIFY(m_ben.befriend(m_lost) && m_ben.send(m_lost, u"Keep this"_s));
        m_ana = std::make_unique<WindowDriver>(m_lost.profilePath());
        QVERIFY(m_ana->waitUntilOnline());
    }

    void cleanupTestCase() { m_ana.reset(); }

    void theOfferCanBePutOffAndALinkCountsOnlyOnceItWasKept() {
        m_ana->click("recoveryLater");
        EVENTUALLY(!m_ana->shows("recoveryBanner"));
        m_ana->press(Qt::Key_Comma, Qt::ControlModifier);
        m_ana->click("recoverySettings");
        m_ana->click("makeRecoveryLink");
        const QTemporaryDir folder;
        m_ana->click("printRecoveryLink");
        m_ana->choosePath(folder.filePath(u"page.pdf"_s));
        EVENTUALLY(contentsOf(folder.path()).startsWith("%PDF"));
        const QTemporaryDir other;
        m_ana->click("saveRecoveryLink");
        m_ana->choosePath(other.filePath(u"link.txt"_s));
        EVENTUALLY(contentsOf(other.path()).contains("/recover/"));
        m_link = QString::fromUtf8(contentsOf(other.path())).trimmed();
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->press(Qt::Key_Escape);
        EVENTUALLY(m_ana->shows("confirm"));
        m_ana->press(Qt::Key_Escape);
        m_ana->click("linkKept");
        m_ana->fill("linkEnding", u"wrong!"_s);
        m_ana->click("confirmLink");
        EVENTUALLY(m_ana->text("recoveryLinkError").contains("not how"_L1));
        QVERIFY(m_new.run({u"join"_s, m_link}).failedWith(1, u"does not open"_s));
        m_ana->fill("linkEnding", m_link.last(6));
        m_ana->click("confirmLink");
        EVENTUALLY(m_ana->text("recoveryState").contains("Last backup"_L1));
        m_ana->fill("recoveryLink", m_link);
        m_ana->click("useRecoveryLink");
        EVENTUALLY(m_ana->text("recoveryDone").contains("The link works"_L1));
        QCOMPARE(m_ana->flaws(), QStringList());
    }

    void theLinkBringsTheAccountBackAfterATheft() {
        m_ana = std::make_unique<WindowDriver>(m_new.profilePath(), QString());
        m_ana->fill("link", m_link);
        QVERIFY(!m_ana->shows("name"));
        m_ana->click("deviceStolen");
        QCOMPARE(m_ana->flaws(), QStringList());
        for (const char* field : {"passphrase", "repeatedPassphrase"})
            m_ana->fill(field, Passphrase);
        m_ana->click("join");
        QVERIFY(m_ana->waitUntilOnline());
        EVENTUALLY(m_ana->text("noticeBannerText").contains("Your account is back"_L1));
        m_ana->click("dismissNotice");
        EVENTUALLY(!m_ana->shows("noticeBanner") && !m_ana->shows("recoveryBanner"));
        m_ana->choose("chatList", u"ben"_s);
        m_ana->rowWith(u"Keep this"_s);
        m_ana->send(u"I am back"_s);
        EVENTUALLY_EQUAL(m_ana->lastEntry().delivery, core::DeliveryState::Sent);
        QCOMPARE(m_ben.run({u"receive"_s}).values(u"type"_s), QStringList({u"key_renewed"_s, u"message"_s}));
    }

    void aLieIsToldInPlainWordsUntilTheUserGoesOn() {
        m_server.stop();
        const QString database = m_server.dataPath() + "/server.db"_L1;
        runSql(database, "UPDATE accounts SET name = 'anna' WHERE name = 'ana'");
        QVERIFY(m_server.start());
        EVENTUALLY(m_ana->text("connectionBannerText").contains("false or outdated key"_L1));
        m_server.stop();
        runSql(database, "UPDATE accounts SET name = 'ana' WHERE name = 'anna'");
        QVERIFY(m_server.start());
        m_ana->click("forgiveServer");
        m_ana->click("confirm");
        EVENTUALLY(!m_ana->shows("connectionBanner"));
    }
};

QTEST_MAIN(RecoveryTest)
#include "recovery_test.moc"
