#include "client/store/tables/transfer_store.h"

#include "client/store/tables/cells.h"

namespace sotto::store {
namespace {

static_assert(static_cast<int>(ErrorCode::NoMicrophone) == 93, "stored codes keep their numbers");

void writeTransfer(SecretWriter& writer, const StoredUpload& upload) {
    writer.text(upload.to).text(upload.name).text(upload.path).u64(upload.size).u64(upload.modified);
    writer.count(upload.width).count(upload.height).raw(upload.file).raw(upload.key.view());
    writer.bytes(upload.copyHash ? upload.copyHash->view() : ByteView());
    writer.flag(upload.stoppedBy.has_value());
    if (upload.stoppedBy)
        writer.u8(static_cast<std::uint8_t>(upload.stoppedBy->code)).text(upload.stoppedBy->detail);
    writer.bytes(upload.remarks);
}

void writeTransfer(SecretWriter& writer, const StoredSave& save) {
    writer.text(save.message).text(save.folder).raw(save.file);
}

StoredUpload readUpload(Reader& reader) {
    StoredUpload upload{reader.text(),
                        reader.text(),
                        reader.text(),
                        static_cast<qint64>(reader.u64()),
                        static_cast<qint64>(reader.u64()),
                        static_cast<int>(reader.u32()),
                        static_cast<int>(reader.u32()),
                        reader.fixed<protocol::FileId>(),
                        reader.secret<FileKey>(),
                        crypto::Digest::from(reader.bytes())};
    if (reader.flag())
        upload.stoppedBy = Error{static_cast<ErrorCode>(reader.u8()), reader.text()};
    // One of 0.1 ends here.
    if (reader.remaining() > 0)
        upload.remarks = reader.bytes().toByteArray();
    return upload;
}

} // namespace

qint64 TransferStore::add(const Record& record) {
    const qint64 id = database().insert("INSERT INTO transfers (sealed) VALUES (x'')");
    replace(id, record);
    return id;
}

void TransferStore::replace(qint64 id, const Record& record) {
    SecretWriter writer;
    writer.flag(std::holds_alternative<StoredUpload>(record));
    std::visit([&writer](const auto& transfer) { writeTransfer(writer, transfer); }, record);
    database().execute("UPDATE transfers SET sealed = ? WHERE id = ?",
                       vault().seal(cell::transfer(id), writer.take().view()), id);
}

void TransferStore::remove(qint64 id) {
    database().execute("DELETE FROM transfers WHERE id = ?", id);
}

std::map<qint64, TransferStore::Record> TransferStore::all() {
    std::map<qint64, Record> records;
    sql::Rows rows = database().query("SELECT id, sealed FROM transfers");
    while (rows.next()) {
        const qint64 id = rows.integer(0);
        const SecretBytes record = vault().open(cell::transfer(id), rows.blob(1));
        Reader reader(record.view());
        if (reader.flag())
            records.emplace(id, readUpload(reader));
        else
            records.emplace(id, StoredSave{reader.text(), reader.text(), reader.fixed<protocol::FileId>()});
        requireSound(reader.ok());
    }
    return records;
}

std::vector<protocol::FileId> TransferStore::takeDeletions() {
    std::vector<protocol::FileId> files;
    for (sql::Rows rows = database().query("SELECT file FROM file_deletions"); rows.next();) {
        if (const auto file = protocol::FileId::from(rows.blob(0)))
            files.push_back(*file);
    }
    if (!files.empty())
        database().execute("DELETE FROM file_deletions");
    return files;
}

} // namespace sotto::store
