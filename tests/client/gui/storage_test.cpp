// Files under a small quota and an admin's retention: the storage page, its banner and the files' bubbles.

#include "client/gui/features/files/file_list.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/server_process.h"

using namespace sotto;
using namespace sotto::test;
using gui::FileList;

class StorageTest : public QObject {
    Q_OBJECT

    QString write(const QString& name, qint64 kib) const {
        QFile file(m_folder.filePath(name));
        return file.open(QIODevice::WriteOnly) && file.resize(kib * 1024) ? file.fileName() : QString();
    }

    void attach(const QString& to, const QString& name, qint64 kib) {
        m_driver->choose("chatList", to);
        m_driver->click("attach");
        m_driver->choosePath(write(name, kib));
        QVERIFY(m_driver->shows("uncleaned") && !m_driver->shows("originals"));
        m_driver->click("confirm");
    }

    QStringList listed() const {
        QStringList names;
        for (QTreeWidgetItemIterator item(&m_driver->widget<FileList>("storedFiles")); *item; ++item)
            names << (*item)->text(FileList::Name);
        return names;
    }

    void freeRoomOf(const QString& name) {
        auto& list = m_driver->widget<FileList>("storedFiles");
        list.setFocus();
        list.setCurrentItem(list.findItems(name, Qt::MatchRecursive).value(0));
        m_driver->press(Qt::Key_Space);
        EVENTUALLY(m_driver->widget("freeStorage").isEnabled());
        m_driver->click("freeStorage");
    }

    QString noteOf(const QString& name) const { return m_driver->rowWith(name).placement().fileNote; }

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    QString m_group;
    QTemporaryDir m_folder;
    std::unique_ptr<WindowDriver> m_driver;

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start());
        m_server.stop();
        QFile settings(m_server.dataPath() + u"/server.conf"_s);
        QVERIFY(settings.open(QIODevice::WriteOnly));
        settings.write("file_quota = 2M\nfile_retention = 7d\n");
        settings.close();
        QVERIFY(m_server.start());
        QVERIFY(m_ana.join(m_server.invite()) && m_ben.join(m_server.invite()) && m_ana.befriend(m_ben));
        m_group = m_ana.run({u"group"_s, u"create"_s, u"<b>Desk"_s, u"ben"_s}).values(u"id"_s).value(0);
        m_driver = std::make_unique<WindowDriver>(m_ana.profilePath());
        QVERIFY(m_driver->waitUntilOnline());
    }

    void cleanupTestCase() { m_driver.reset(); }

    void aBubbleSaysWhenItsFileLeaves() {
        attach(u"ben"_s, u"notes.txt"_s, 250);
        EVENTUALLY(noteOf(u"notes.txt"_s).startsWith("Kept on this computer.\nLeaves the server on "_L1));
        const QDate leaves =
            QDateTime::fromMSecsSinceEpoch((m_driver->lastEntry().time + 7 * 24h).count()).date();
        QVERIFY(noteOf(u"notes.txt"_s).contains(QLocale().toString(leaves, u"d MMM yyyy")));
        attach(u"ben"_s, u"tape.wav"_s, 650);
        EVENTUALLY(m_driver->hasRow(u"tape.wav"_s));
        QVERIFY(!m_driver->shows("storageBanner"));
    }

    void anUploaderNearTheQuotaIsLedToWhatFillsIt() {
        attach(m_group, u"film.mov"_s, 880);
        EVENTUALLY(m_driver->text("storageBannerText").contains("nearly fill your quota"_L1));
        m_driver->click("openStorage");
        EVENTUALLY_EQUAL(m_driver->text("storageTotal"), u"1.7 MiB of your 2.0 MiB in use"_s);
        QCOMPARE(m_driver->text("storageAdvice"), u"Your admin keeps a file on the server for 1 week."_s);
        QCOMPARE(listed(),
                 QStringList({u"ben"_s, u"tape.wav"_s, u"notes.txt"_s, u"<b>Desk"_s, u"film.mov"_s}));
        m_driver->click("groupByChat");
        QCOMPARE(listed(), QStringList({u"film.mov"_s, u"tape.wav"_s, u"notes.txt"_s}));
        QCOMPARE(m_driver->flaws(), QStringList());
    }

    void anUploadIsFreedAndItsCopyStays() {
        freeRoomOf(u"film.mov"_s);
        m_driver->click("confirm");
        EVENTUALLY_EQUAL(listed(), QStringList({u"tape.wav"_s, u"notes.txt"_s}));
        QCOMPARE(m_driver->text("storageTotal"), u"900.0 KiB of your 2.0 MiB in use"_s);
        EVENTUALLY_EQUAL(noteOf(u"film.mov"_s), u"Kept on this computer.\nNo longer on the server."_s);
    }

    void theLastCopyGoesOnlyAfterAWarning() {
        m_driver->click("localStorage");
        EVENTUALLY_EQUAL(listed().size(), 3);
        freeRoomOf(u"film.mov"_s);
        QVERIFY(m_driver->text("question").contains("no longer has film.mov"_L1));
        m_driver->click("confirm");
        EVENTUALLY_EQUAL(noteOf(u"film.mov"_s), u"No longer on the server."_s);

        m_driver->click("groupByChat");
        EVENTUALLY_EQUAL(listed(), QStringList({u"ben"_s, u"tape.wav"_s, u"notes.txt"_s}));
        freeRoomOf(u"ben"_s);
        QVERIFY(!m_driver->text("question").contains("no longer has"_L1));
        m_driver->click("confirm");
        EVENTUALLY_EQUAL(listed(), QStringList());
    }

    void theLimitDecidesWhatIsFetched() {
        m_driver->click("fetchUpTo0");
        QVERIFY(m_ben.succeeds({u"send-file"_s, m_group, write(u"tip.pdf"_s, 20)}));
        EVENTUALLY(noteOf(u"tip.pdf"_s).endsWith("Save it before then."_L1));
        m_driver->click("fetchUpTo10");
        EVENTUALLY(noteOf(u"tip.pdf"_s).startsWith("Kept on this computer"_L1));
        EVENTUALLY_EQUAL(listed(), QStringList({u"<b>Desk"_s, u"tip.pdf"_s}));
    }

    void offlineItSaysSo() {
        m_server.stop();
        m_driver->click("serverStorage");
        EVENTUALLY_EQUAL(m_driver->text("storageAdvice"), u"Your files appear here once you are online."_s);
    }
};

QTEST_MAIN(StorageTest)
#include "storage_test.moc"
