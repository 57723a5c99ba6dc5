#include "server/storage/sqlite/envelope_salvage.h"

#include "common/protocol/envelope.h"

#include <set>

namespace sotto::server {
namespace {

/// Takes a row that begins with an envelope, and the account and device of its mailbox.
bool isSoundEnvelope(const sql::Rows& row) {
    const auto header = protocol::EnvelopeHeader::parse(row.blob(0));
    return header && header->to.account.toByteArray() == row.blob(1) && header->to.device == row.integer(2);
}

/// Any other failure, as of the disk, says nothing about the data.
void stopAtDamage(const std::function<void()>& reading) {
    try {
        reading();
    } catch (const sql::Failure& failure) {
        if (failure.error.code != ErrorCode::Damaged)
            throw;
    }
}

/// A scan ends at the first damaged page, so this goes through the table and its index from both ends.
std::set<qint64> knownEnvelopes(sql::Database& database) {
    std::set<qint64> ids;
    for (const char* scan :
         {"SELECT id FROM envelopes NOT INDEXED ORDER BY id",
          "SELECT id FROM envelopes NOT INDEXED ORDER BY id DESC",
          "SELECT id FROM envelopes INDEXED BY envelopes_by_mailbox ORDER BY mailbox",
          "SELECT id FROM envelopes INDEXED BY envelopes_by_mailbox ORDER BY mailbox DESC"}) {
        stopAtDamage([&] {
            for (auto rows = database.query(scan); rows.next();)
                ids.insert(rows.integer(0));
        });
    }
    return ids;
}

} // namespace

bool allEnvelopesAreSound(sql::Database& database) {
    auto rows =
        database.query("SELECT envelope, a.account, d.device FROM envelopes e "
                       "LEFT JOIN devices d USING (mailbox) LEFT JOIN accounts a ON a.id = d.account");
    while (rows.next()) {
        if (!isSoundEnvelope(rows))
            return false;
    }
    return true;
}

qint64 salvageEnvelopes(sql::Database& from, sql::Database& to) {
    const std::set<qint64> ids = knownEnvelopes(from);
    qint64 copied = 0;
    for (const qint64 id : ids) {
        stopAtDamage([&] {
            auto row = from.query("SELECT envelope, a.account, d.device, e.mailbox, sender, stored_at "
                                  "FROM envelopes e LEFT JOIN devices d USING (mailbox) "
                                  "LEFT JOIN accounts a ON a.id = d.account WHERE e.id = ?",
                                  id);
            if (row.next() && isSoundEnvelope(row)) {
                copied += to.execute(
                    "INSERT INTO envelopes (id, mailbox, sender, stored_at, envelope) VALUES (?, ?, ?, ?, ?)",
                    id, row.integer(3), row.integer(4), row.integer(5), row.blob(0));
            }
        });
    }
    return std::ssize(ids) - copied;
}

} // namespace sotto::server
