#include "server/storage/postgres/postgres_mailboxes.h"

#include "server/storage/array_text.h"
#include "server/storage/notices.h"
#include "server/storage/postgres/postgres_database.h"

namespace sotto::server {
namespace {

constexpr qsizetype MaxUnwrittenBytes = qsizetype{1} << 20;

/// One column of `rows`, as an array.
template <typename Rows, typename Column>
QString columnOf(const Rows& rows, Column column) {
    std::vector<qint64> numbers;
    numbers.reserve(rows.size());
    for (const auto& row : rows)
        numbers.push_back(std::invoke(column, row));
    return arrayOf(numbers);
}

} // namespace

void PostgresMailboxes::expect(MailboxId mailbox, AccountNumber sender) {
    m_open.expected.emplace_back(sender, mailbox);
}

Result<MailSlot> PostgresMailboxes::append(MailboxId mailbox, AccountNumber sender,
                                           const QByteArray& envelope, WallTime now, const MailQuota& quota) {
    if (m_open.dropped.contains(mailbox))
        return ErrorCode::UnknownDevice;
    const Share share{sender, mailbox};
    const Share all{sender, 0};
    if (m_open.positions.empty() || !m_open.used.contains(share)) {
        expect(mailbox, sender);
        prepare();
    }
    if (!quota.admits(m_open.used.value(share), m_open.used.value(all), envelope.size()))
        return ErrorCode::MailboxFull;

    const MailSlot slot{mailbox, m_open.positions.front(), sender, envelope.size()};
    m_open.positions.pop_front();
    m_open.used[share] += slot.size;
    m_open.used[all] += slot.size;
    m_open.added[share] += slot.size;
    Unwritten& rows = m_open.unwritten;
    rows.positions.push_back(slot.position);
    rows.mailboxes.push_back(mailbox);
    rows.senders.push_back(sender);
    rows.times.push_back(now.count());
    rows.offsets.push_back(rows.envelopes.size() + 1);
    rows.sizes.push_back(slot.size);
    rows.envelopes += envelope;
    if (rows.envelopes.size() >= MaxUnwrittenBytes)
        writeEnvelopes();
    return slot;
}

/// It locks each sender's row under mailbox -1, so that no other node spends the same room of a quota. Those
/// under mailbox 0 would not do: they are locked at the end, with those of erased mail, in one order.
void PostgresMailboxes::prepare() {
    const std::vector<Share> expected = std::exchange(m_open.expected, {});
    if (expected.empty())
        return;
    m_database.execute(
        "INSERT INTO shares SELECT DISTINCT sender, -1, 0 FROM unnest(?::bigint[]) sender ORDER BY 1 "
        "ON CONFLICT (sender, mailbox) DO UPDATE SET bytes = 0 WHERE false",
        columnOf(expected, &Share::first));
    auto rows =
        m_database.query("SELECT e.sender, e.mailbox, nextval('envelopes_id_seq'), "
                         "(SELECT bytes FROM shares s WHERE s.sender = e.sender AND s.mailbox = e.mailbox), "
                         "(SELECT bytes FROM shares s WHERE s.sender = e.sender AND s.mailbox = 0) "
                         "FROM unnest(?::bigint[], ?::bigint[]) e (sender, mailbox)",
                         columnOf(expected, &Share::first), columnOf(expected, &Share::second));
    while (rows.next()) {
        m_open.positions.push_back(rows.integer(2));
        for (const auto& [share, column] : {std::pair(Share{rows.integer(0), rows.integer(1)}, 3),
                                            std::pair(Share{rows.integer(0), 0}, 4)}) {
            if (!m_open.used.contains(share))
                m_open.used.insert(share, rows.integer(column));
        }
    }
    std::ranges::sort(m_open.positions);
}

void PostgresMailboxes::writeEnvelopes() {
    const Unwritten rows = std::exchange(m_open.unwritten, {});
    if (rows.positions.empty())
        return;
    m_database.execute("INSERT INTO envelopes (id, mailbox, sender, stored_at, envelope) "
                       "SELECT id, mailbox, sender, stored_at, substr(?::bytea, start, size) "
                       "FROM unnest(?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[], ?::int[], ?::int[]) "
                       "e (id, mailbox, sender, stored_at, start, size)",
                       rows.envelopes, arrayOf(rows.positions), arrayOf(rows.mailboxes),
                       arrayOf(rows.senders), arrayOf(rows.times), arrayOf(rows.offsets),
                       arrayOf(rows.sizes));
}

/// Never by `after`: another node may yet commit an envelope with a lower position.
std::vector<MailPage> PostgresMailboxes::read(std::span<const MailQuery> queries) {
    writeEnvelopes();
    std::vector<MailPosition> had;
    for (const MailQuery& query : queries)
        had.insert(had.end(), query.held.begin(), query.held.end());
    for (const auto& [mailbox, position] : m_open.erased)
        had.push_back(position);

    std::vector<MailPage> pages(queries.size());
    std::vector<qint64> bytes(queries.size());
    for (auto rows = m_database.query(
             "SELECT q.number - 1, e.id, e.sender, e.envelope "
             "FROM unnest(?::bigint[], ?::bigint[], ?::bigint[]) WITH ORDINALITY q (mailbox, most, bytes, "
             "number), "
             "LATERAL (SELECT id, sender, envelope, "
             "  sum(length(envelope)) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) - length(envelope) AS "
             "ahead "
             "  FROM envelopes WHERE mailbox = q.mailbox AND id NOT IN (SELECT unnest(?::bigint[])) "
             "  ORDER BY id LIMIT q.most) e "
             "WHERE e.ahead < q.bytes",
             columnOf(queries, &MailQuery::mailbox),
             columnOf(queries, [](const MailQuery& query) { return query.enough.envelopes; }),
             columnOf(queries, [](const MailQuery& query) { return query.enough.bytes; }), arrayOf(had));
         rows.next();) {
        const qint64 index = rows.integer(0);
        const QByteArray envelope = rows.blob(3);
        pages.at(index).mail.push_back(
            {{queries[index].mailbox, rows.integer(1), rows.integer(2), envelope.size()}, envelope});
        bytes[index] += envelope.size();
    }
    for (std::size_t index = 0; index < pages.size(); ++index) {
        MailPage& page = pages[index];
        const MailQuery& query = queries[index];
        std::ranges::sort(page.mail, {}, [](const Mail& mail) { return mail.slot.position; });
        page.complete = std::ssize(page.mail) < query.enough.envelopes && bytes[index] < query.enough.bytes;
        if (!page.complete) {
            page.newest = m_database.integer("SELECT max(id) FROM envelopes WHERE mailbox = ?", query.mailbox)
                              .value_or(0);
        }
    }
    return pages;
}

std::vector<MailHead> PostgresMailboxes::newestOfEachSender(MailboxId mailbox) {
    writeEnvelopes();
    return newestHeads(m_database, mailbox);
}

MailAmount PostgresMailboxes::total() {
    auto rows = m_database.query("SELECT count(*), sum(length(envelope)) FROM envelopes");
    return rows.next() ? MailAmount{rows.integer(0), rows.integer(1)} : MailAmount{};
}

QSet<MailboxId> PostgresMailboxes::occupied() {
    QSet<MailboxId> mailboxes;
    for (auto rows = m_database.query("SELECT DISTINCT mailbox FROM shares WHERE mailbox > 0"); rows.next();)
        mailboxes.insert(rows.integer(0));
    return mailboxes;
}

bool PostgresMailboxes::holdsMailFrom(AccountNumber sender) {
    return m_database.integer("SELECT 1 FROM shares WHERE sender = ? AND mailbox > 0 LIMIT 1", sender)
        .has_value();
}

void PostgresMailboxes::drop(MailboxId mailbox) {
    writeEnvelopes();
    m_open.dropped.insert(mailbox);
    auto rows = m_database.query("WITH gone AS (DELETE FROM envelopes WHERE mailbox = ? "
                                 "RETURNING sender, length(envelope) AS size) "
                                 "SELECT sender, sum(size) FROM gone GROUP BY sender",
                                 mailbox);
    while (rows.next())
        m_open.added[{rows.integer(0), mailbox}] -= rows.integer(1);
}

/// Steps through transactions, which have an index. It also takes what one node appended to a mailbox while
/// another dropped that, and so has work without a cutoff too.
std::optional<MailPosition> PostgresMailboxes::expire(std::optional<WallTime> cutoff, MailPosition from) {
    const auto last =
        m_database.integer("SELECT changed_in::text::bigint FROM (SELECT changed_in FROM envelopes WHERE "
                           "changed_in > ?::text::xid8 "
                           "ORDER BY changed_in LIMIT ?) step ORDER BY step.changed_in DESC LIMIT 1",
                           from, EnvelopesPerSweepStep);
    if (!last)
        return std::nullopt;
    std::vector<MailHead> heads;
    for (auto rows = m_database.query(
             "SELECT e.mailbox, e.id, e.sender, length(envelope), substr(envelope, 1, ?), d.device "
             "FROM envelopes e LEFT JOIN devices d USING (mailbox) WHERE changed_in > ?::text::xid8 "
             "AND changed_in <= ?::text::xid8 AND (stored_at < ? OR d.device IS NULL)",
             NoticeSize, from, *last, cutoff.value_or(WallTime()).count());
         rows.next();)
        rows.integer(5) != 0 ? heads.push_back(headIn(rows)) : erase(headIn(rows).slot);
    if (heads.empty())
        return last;

    const auto highest = highestPositions(heads);
    for (auto rows = m_database.query(
             "SELECT e.mailbox, e.id, e.sender, length(envelope), envelope "
             "FROM unnest(?::bigint[], ?::bigint[]) x (mailbox, id) "
             "JOIN envelopes e ON e.mailbox = x.mailbox AND e.id < x.id WHERE length(envelope) = ?",
             columnOf(highest, [](const auto& place) { return place.first; }),
             columnOf(highest, [](const auto& place) { return place.second; }), NoticeSize);
         rows.next();)
        heads.push_back(headIn(rows));
    const ExpiryPlan plan = planExpiry(std::move(heads));
    for (const MailSlot& slot : plan.erased)
        erase(slot);
    for (const MailSlot& slot : plan.cut)
        m_open.cut.emplace_back(slot.mailbox, slot.position);
    return last;
}

/// First locks these and the erased ones together, in the one order. Another node may have cut or erased
/// any of them meanwhile, so only the sizes under that lock count.
void PostgresMailboxes::cutEnvelopes() {
    if (m_open.cut.empty())
        return;
    std::ranges::sort(m_open.cut);
    std::vector<Place> touched;
    std::ranges::set_union(m_open.cut, m_open.erased, std::back_inserter(touched));
    for (auto rows = m_database.query("SELECT e.mailbox, e.id, e.sender, length(e.envelope) "
                                      "FROM unnest(?::bigint[], ?::bigint[]) x (mailbox, id) "
                                      "JOIN envelopes e USING (mailbox, id) ORDER BY 1, 2 FOR UPDATE OF e",
                                      columnOf(touched, &Place::first), columnOf(touched, &Place::second));
         rows.next();) {
        if (std::ranges::binary_search(m_open.cut, Place{rows.integer(0), rows.integer(1)}))
            m_open.added[{rows.integer(2), rows.integer(0)}] -= rows.integer(3) - NoticeSize;
    }
    m_database.execute("UPDATE envelopes e SET envelope = substr(envelope, 1, ?) "
                       "FROM unnest(?::bigint[], ?::bigint[]) x (mailbox, id) "
                       "WHERE e.mailbox = x.mailbox AND e.id = x.id",
                       NoticeSize, columnOf(m_open.cut, &Place::first), columnOf(m_open.cut, &Place::second));
}

void PostgresMailboxes::finishTransaction() {
    if (!hasChanges())
        return;
    writeEnvelopes();
    std::ranges::sort(m_open.erased);
    cutEnvelopes();
    const QList<Share> added = m_open.added.keys();
    std::vector<Share> emptied;
    for (auto rows = m_database.query(
             "WITH gone AS (DELETE FROM envelopes e USING unnest(?::bigint[], ?::bigint[]) x (mailbox, id) "
             "  WHERE e.mailbox = x.mailbox AND e.id = x.id RETURNING e.sender, e.mailbox, "
             "-length(e.envelope)), "
             "changes AS (SELECT * FROM unnest(?::bigint[], ?::bigint[], ?::bigint[]) a (sender, mailbox, "
             "bytes) "
             "  UNION ALL SELECT * FROM gone), "
             "settled AS (INSERT INTO shares SELECT sender, coalesce(mailbox, 0), sum(bytes) FROM changes "
             "  GROUP BY sender, ROLLUP (mailbox) ORDER BY 1, 2 "
             "  ON CONFLICT (sender, mailbox) DO UPDATE SET bytes = shares.bytes + excluded.bytes RETURNING "
             "*) "
             "SELECT sender, mailbox FROM settled WHERE bytes = 0 AND mailbox <> 0",
             columnOf(m_open.erased, &Place::first), columnOf(m_open.erased, &Place::second),
             columnOf(added, &Share::first), columnOf(added, &Share::second),
             columnOf(added, [this](const Share& share) { return m_open.added.value(share); }));
         rows.next();)
        emptied.emplace_back(rows.integer(0), rows.integer(1));
    if (!emptied.empty()) {
        m_database.execute("DELETE FROM shares s USING unnest(?::bigint[], ?::bigint[]) x (sender, mailbox) "
                           "WHERE s.sender = x.sender AND s.mailbox = x.mailbox",
                           columnOf(emptied, &Share::first), columnOf(emptied, &Share::second));
    }
}

} // namespace sotto::server
