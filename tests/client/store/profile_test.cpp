#include "client/store/profile.h"
#include "client/store/profile_folder.h"
#include "tests/support/damage.h"
#include "tests/support/program.h"
#include "tests/support/raw_database.h"
#include "tests/support/small_disk.h"

#include <QTemporaryDir>
#include <QTest>

using namespace sotto;
using namespace sotto::store;

class ProfileTest : public QObject {
    Q_OBJECT

    crypto::Provider m_crypto = *crypto::Provider::create();
    SecretBytes m_passphrase{ByteView("open sesame")};
    std::unique_ptr<QTemporaryDir> m_folder;

    QString file() const { return m_folder->filePath(u"profile.db"_s); }
    Result<std::unique_ptr<Profile>> open() const { return Profile::open(m_crypto, file(), m_passphrase); }

    static Result<QByteArray> setting(Profile& profile, const QString& name) {
        return profile.read([&](Transaction<MessageStore, SettingStore> tx) -> Result<QByteArray> {
            return tx.settings().get(name).view().toByteArray();
        });
    }

    static Result<> change(Profile& profile, ByteView value) {
        return profile.write([&](Transaction<MessageStore, SettingStore> tx) -> Result<> {
            tx.settings().set(u"one"_s, value);
            return {};
        });
    }

private Q_SLOTS:
    void init() {
        m_folder = std::make_unique<QTemporaryDir>();
        const auto profile = *Profile::create(m_crypto, file(), m_passphrase);
        QVERIFY(profile->write([&](Transaction<MessageStore, SettingStore> tx) -> Result<> {
            tx.settings().set(u"one"_s, "first value");
            tx.settings().set(u"two"_s, "second value");
            return {};
        }));
    }

    void opensWithItsPassphraseAlone() {
        const QByteArray before = test::contentsOf(m_folder->path());
        QVERIFY(!before.contains("first value"));
        QVERIFY(Profile::open(m_crypto, file(), SecretBytes(ByteView("open barley")))
                    .is(ErrorCode::WrongPassphrase));
        QCOMPARE(test::contentsOf(m_folder->path()), before);
        QCOMPARE(*setting(**open(), u"one"_s), "first value");
    }

    void aValueMovedToAnotherRowDoesNotOpen() {
        test::runSql(file(), "UPDATE settings SET sealed = (SELECT sealed FROM settings WHERE name = 'one')");
        const auto profile = *open();
        QCOMPARE(*setting(*profile, u"two"_s), "second value");
        QCOMPARE(profile->damageMet(), 1);
    }

    void aNewerOrEmptiedFileIsNotOverwritten() {
        test::runSql(file(), "PRAGMA user_version = 999");
        QVERIFY(open().is(ErrorCode::NewerFormat));
        QVERIFY(QFile::resize(file(), 0));
        QVERIFY(open().is(ErrorCode::Damaged));
        QCOMPARE(QFileInfo(file()).size(), 0);
    }

    void pagesNeverSplitMessagesThatShareALamport() {
        const auto profile = *open();
        std::array<std::size_t, 3> sizes{};
        QVERIFY(profile->write([&](Transaction<MessageStore, SettingStore> tx) -> Result<> {
            for (const qint64 lamport : {1, 2, 2, 2, 3}) {
                StoredMessage message{
                    .conversation = 1, .lamport = lamport, .id = m_crypto.randomId<Tag>().toByteArray()};
                tx.messages().add(message, false);
            }
            sizes = {tx.messages().before(1, 4, 2).size(), tx.messages().before(1, 2, 2).size(),
                     tx.messages().after(1, 1, 1).size()};
            return {};
        }));
        QCOMPARE(sizes, (std::array<std::size_t, 3>{4, 1, 3}));
    }

    void writingWorksAgainOnceThereIsRoom_data() {
        QTest::addColumn<bool>("damaged");
        QTest::newRow("sound") << false;
        QTest::newRow("damaged") << true;
    }

    void writingWorksAgainOnceThereIsRoom() {
        QFETCH(bool, damaged);
        if (damaged)
            test::zeroRootOf(file(), u"settings"_s);
        const QByteArray bytes = test::readWhole(file());
        const test::SmallDisk disk(m_folder->path());
        if (!disk.isMounted())
            QSKIP("This user may not mount a file system.");
        test::writeWhole(file(), bytes);
        disk.fill();
        auto profile = *open();
        QCOMPARE(*setting(*profile, u"one"_s), "first value");
        QVERIFY(change(*profile, "changed").is(ErrorCode::DiskFull));
        disk.makeRoom();
        QVERIFY(change(*profile, "changed"));
        profile.reset();
        profile = *open();
        QCOMPARE(*setting(*profile, u"one"_s), "changed");
        QCOMPARE(profile->damageMet(), 0);
    }

    void aSalvageTakesWhatIsOnlyInTheLog() {
        const QTemporaryDir crashed;
        const auto running = *open();
        QVERIFY(change(*running, "logged") && test::copyFolder(m_folder->path(), crashed.path()));
        const QString path = crashed.filePath(u"profile.db"_s);
        test::writeWhole(path, test::readWhole(path).replace(0, 6, "broken"));
        const auto profile = *Profile::open(m_crypto, path, m_passphrase);
        QCOMPARE(*setting(*profile, u"one"_s), "logged");
        QCOMPARE(profile->damageMet(), 1);
    }

    void aReplacementThatWasCutOffIsFinishedWithoutTheOldLog() {
        const QByteArray mended = test::readWhole(file());
        const QTemporaryDir crashed;
        const auto running = *open();
        QVERIFY(change(*running, "logged") && test::copyFolder(m_folder->path(), crashed.path()));
        const QString path = crashed.filePath(u"profile.db"_s);
        test::writeWhole(path + ".mended"_L1, mended);
        test::writeWhole(path + ".draft"_L1, "half of an earlier one");
        QCOMPARE(*setting(**Profile::open(m_crypto, path, m_passphrase), u"one"_s), "first value");
        QCOMPARE(QDir(crashed.path()).entryList(QDir::Files), QStringList(u"profile.db"_s));
    }

    void aFolderHasOneOwnerAndAnUnusedOneVanishes() {
        const QString path = m_folder->filePath(u"new"_s);
        {
            const auto first = ProfileFolder::lock(path);
            QVERIFY(first);
            QVERIFY(ProfileFolder::lock(path).is(ErrorCode::ProfileInUse));
        }
        QVERIFY(!QFileInfo::exists(path));
    }
};

QTEST_GUILESS_MAIN(ProfileTest)
#include "profile_test.moc"
