#include "client/store/profile.h"
#include "client/store/profile_folder.h"
#include "tests/support/program.h"
#include "tests/support/raw_database.h"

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
        return profile.read(
            [&]() -> Result<QByteArray> { return profile.settings().get(name).view().toByteArray(); });
    }

private Q_SLOTS:
    void init() {
        m_folder = std::make_unique<QTemporaryDir>();
        const auto profile = *Profile::create(m_crypto, file(), m_passphrase);
        QVERIFY(profile->write([&]() -> Result<> {
            profile->settings().set(u"one"_s, "first value");
            profile->settings().set(u"two"_s, "second value");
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
        QVERIFY(profile->write([&]() -> Result<> {
            for (const qint64 lamport : {1, 2, 2, 2, 3}) {
                StoredMessage message{
                    .conversation = 1, .lamport = lamport, .id = m_crypto.randomId<Tag>().toByteArray()};
                profile->messages().add(message, false);
            }
            sizes = {profile->messages().before(1, 4, 2).size(), profile->messages().before(1, 2, 2).size(),
                     profile->messages().after(1, 1, 1).size()};
            return {};
        }));
        QCOMPARE(sizes, (std::array<std::size_t, 3>{4, 1, 3}));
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
