#include "client/core/enrol/backup_file.h"
#include "client/core/enrol/snapshot.h"
#include "server/commands/backup_file.h"
#include "tests/formats/wire/samples.h"
#include "tests/fuzz/target.h"

#include <QTemporaryDir>

namespace sotto::fuzz {
namespace {

/// The first byte of an input.
enum class BackupPart : std::uint8_t { Header, Archive, Records, ServerBackup };

class Restorer {
public:
    QByteArrayList seeds() const {
        const QByteArray backup = sample(u"ana.backup"_s);
        const auto file = fileWith(backup);
        const auto key = core::readBackupHeader(provider(), *file, m_passphrase);
        QByteArrayList seeds{seed(BackupPart::Header, backup.first(file->pos()))};
        core::ArchiveReader archive(provider(), *key, *file);
        Writer records;
        for (auto record = archive.next(); record->size() > 0; record = archive.next())
            records.bytes(record->view());
        const QByteArray all = records.take();
        return seeds << seed(BackupPart::Records, all) << seed(BackupPart::Archive, sealed(all)->readAll())
                     << seed(BackupPart::ServerBackup, smallServerBackup());
    }

    void read(ByteView input) {
        Reader reader(input);
        const auto part = static_cast<BackupPart>(reader.u8());
        const ByteView rest = reader.rest();
        switch (part) {
        case BackupPart::Header: return readHeader(rest);
        case BackupPart::Archive: return readArchive(*fileWith(rest));
        case BackupPart::Records: return readArchive(*sealed(rest));
        case BackupPart::ServerBackup: return readServerBackup(rest);
        }
    }

private:
    static QByteArray seed(BackupPart part, const QByteArray& bytes) {
        return static_cast<char>(part) + bytes;
    }

    /// Whoever knows the passphrase can seal any records.
    static std::unique_ptr<QFile> sealed(ByteView records) {
        auto file = fileWith({});
        core::ArchiveWriter archive(provider(), {}, *file);
        for (Reader reader(records); reader.remaining() > 0;)
            archive.add(reader.bytes());
        expect(archive.finish() && file->seek(0), "there is memory for an archive");
        return file;
    }

    QByteArray smallServerBackup() const {
        const QString path = m_folder.filePath(u"seed"_s);
        const std::array files{protocol::FileId{}};
        std::ignore = server::packBackup(provider(), {}, server::DataFolder(m_folder.path()), files, path);
        QFile file(path);
        expect(file.open(QIODevice::ReadOnly), "a server's backup can be written");
        return file.readAll();
    }

    /// A header whose checksum holds costs a run of Argon2, so a wrong one is all that is tried quickly.
    void readHeader(ByteView header) const {
        expect(!core::readBackupHeader(provider(), *fileWith(header), SecretBytes()),
               "no header opens without its passphrase");
    }

    void readArchive(QFile& file) {
        core::ArchiveReader archive(provider(), {}, file);
        core::Account account;
        if (const auto first = archive.next(); !first || !core::decodeIdentity(first->view(), account))
            return;
        const SystemClock clock;
        const core::Context context{{provider(), clock}, *m_profile, account, m_folder.path()};
        std::ignore = m_profile->write([&](store::Transaction<> tx) -> Result<> {
            std::ignore = core::readSnapshot(tx, context, archive, core::SnapshotUse::Restore);
            // Rolls back, so that each input meets an empty profile.
            return ErrorCode::Malformed;
        });
    }

    void readServerBackup(ByteView backup) const {
        const auto file = fileWith(backup);
        const QTemporaryDir target;
        std::ignore = server::unpackBackup(provider(), u"/proc/self/fd/%1"_s.arg(file->handle()),
                                           server::DataFolder(target.path()));
    }

    QTemporaryDir m_folder;
    SecretBytes m_passphrase = SecretBytes::fromPassphrase(test::SamplePassphrase);
    std::unique_ptr<store::Profile> m_profile =
        *store::Profile::create(provider(), m_folder.filePath(u"profile.db"_s), m_passphrase);
};

} // namespace

Target backupsTarget() {
    const auto restorer = std::make_shared<Restorer>();
    return {restorer->seeds(), [restorer](ByteView input) { restorer->read(input); }};
}

} // namespace sotto::fuzz
