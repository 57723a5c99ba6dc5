#include "client/core/sync/team_sync.h"

#include "common/protocol/requests.h"

namespace sotto::core {

TeamSync::TeamSync(const Context& context, TeamCache& team, Session& session, DirectoryLog& directory,
                   Colleagues& colleagues, Changes& changes)
    : m_context(context), m_team(team), m_session(session), m_directory(directory), m_colleagues(colleagues),
      m_changes(changes) {
    connect(&session, &Session::wentOnline, this, [this] { fetch([](const Result<>& /*fetched*/) {}); });
    connect(&session, &Session::wentOffline, this, [this] {
        m_caughtUp = false;
        m_seen.reset();
        m_disagreement.reset();
    });
    connect(&directory, &DirectoryLog::checked, this, &TeamSync::compareWithLog);
    connect(&session, &Session::eventReceived, this, [this](const QString& event) {
        if (event == protocol::event::TeamChanged && m_next.empty())
            fetch([](const Result<>& /*fetched*/) {});
    });
    connect(&changes, &Changes::chatChanged, this, &TeamSync::adoptIfTrusted);
}

Result<> TeamSync::write(const std::function<void(store::Transaction<>)>& change) {
    auto written = m_context.profile.write([&](Tx tx) -> Result<> {
        change(tx);
        return {};
    });
    if (!written)
        m_team.forget();
    return written;
}

void TeamSync::fetch(Callback<> done) {
    m_next.push_back(std::move(done));
    if (!m_pass)
        begin();
}

void TeamSync::begin() {
    m_pass = {.waiting = std::exchange(m_next, {})};
    // If this fails, so does taking the first page.
    std::ignore = m_context.profile.read([this](Tx tx) -> Result<> {
        if (!std::exchange(m_mustReadAll, false)) {
            m_pass->place = log(tx).status.place;
            m_pass->digest = log(tx).status.digest;
        }
        return {};
    });
    askForPage();
}

void TeamSync::askForPage() {
    const QJsonObject fields{{u"after"_s, m_pass.value().place},
                             {u"digest"_s, m_pass.value().digest.toHex()}};
    m_session.request(protocol::op::Team, fields, [this](const Result<QJsonObject>& page) {
        Pass& pass = m_pass.value();
        const qint64 before = pass.place;
        QByteArrayList lost;
        const Result<> taken = page ? write([&](Tx tx) { lost = takePage(tx, *page); }) : page.error();
        if (taken && page->value("more"_L1).toBool() && pass.place != before &&
            pass.place < 2 * protocol::MaxTeamRecords)
            askForPage();
        else if (taken && !lost.isEmpty() && !std::exchange(pass.hasRestored, true))
            restore(lost);
        else
            end(taken);
    });
}

QByteArrayList TeamSync::takePage(Tx tx, const QJsonObject& page) {
    Pass& pass = m_pass.value();
    TeamLog& team = log(tx);
    const TeamStatus before = team.status;
    if (pass.place == 0 || protocol::naturalNumber(page["after"_L1]) != pass.place) {
        pass.place = 0;
        pass.digest = {};
        pass.shown.emplace();
        m_served.clear();
        // Nothing but the server's word spoke for these.
        if (!team.status.isAdopted)
            team = TeamLog();
    }
    for (const auto& encoded : page["records"_L1].toArray()) {
        const QByteArray bytes = protocol::fromBase64(encoded);
        const auto record = protocol::TeamRecord::verify(m_context.crypto, bytes);
        ++pass.place;
        pass.digest = protocol::teamDigest(m_context.crypto, pass.digest, bytes);
        m_served.emplace(pass.place, pass.digest);
        if (record)
            team.take(tx, *record);
        if (record && pass.shown)
            pass.shown->insert(record->id);
    }

    QByteArrayList lost;
    for (const protocol::TeamRecord& record : team.records()) {
        if (pass.shown && !pass.shown->contains(record.id))
            lost.append(record.encoded);
    }
    TeamStatus& status = team.status;
    status.place = lost.isEmpty() ? pass.place : 0;
    status.digest = pass.digest;
    pass.isGuest = page["guest"_L1].toBool();
    // A server that has forgotten its team has not made a guest anything else.
    status.isGuest = pass.isGuest || (before.isGuest && !team.id());
    // A recovery that found no backup has only this left of the user's link.
    if (!status.isAdopted)
        status.joinedByLink = team.holdsJoinOf(m_context.account.address.account);
    status.isAdopted = status.isAdopted || status.joinedByLink || Colleagues::mayAdopt(tx, team);
    const bool mayFound = std::exchange(m_mayFound, page["may_found"_L1].toBool());
    const bool hasChanged = std::tie(status.id, status.size, status.isAdopted, status.isGuest) !=
                            std::tie(before.id, before.size, before.isAdopted, before.isGuest);
    if (hasChanged || status.place != before.place || status.digest != before.digest)
        status.save(tx);
    if (hasChanged && status.isAdopted)
        m_colleagues.follow(tx, team);
    if (hasChanged || mayFound != m_mayFound)
        m_changes.noteTeam(tx);
    return lost;
}

/// One that the server refuses is offered again at the next login.
void TeamSync::restore(QByteArrayList records) {
    if (records.isEmpty()) {
        m_pass.value().place = 0;
        askForPage();
        return;
    }
    const QJsonObject fields{{u"record"_s, protocol::toBase64(records.takeFirst())}, {u"repeat"_s, true}};
    m_session.request(protocol::op::TeamPut, fields, [this, records](const Result<QJsonObject>& reply) {
        restore(reply.is(ErrorCode::Disconnected) || reply.is(ErrorCode::NotTheFounder) ? QByteArrayList()
                                                                                        : records);
    });
}

void TeamSync::end(const Result<>& outcome) {
    const std::vector<Callback<>> waiting = std::move(m_pass.value().waiting);
    if (outcome)
        m_seen = {m_pass.value().place, m_pass.value().digest, m_pass.value().isGuest};
    m_pass.reset();
    // Nothing can be sent without them.
    if (!outcome && !outcome.is(ErrorCode::Disconnected))
        m_session.fail(outcome.error());
    if (!m_next.empty())
        begin();
    for (const Callback<>& done : waiting)
        done(outcome);
    compareWithLog();
}

Result<bool> TeamSync::agrees(const Sighting& seen, const protocol::LogHead& head, Writer& doubts) {
    return m_context.profile.write([&](Tx tx) -> Result<bool> {
        LogView view = LogView::load(tx);
        // Only a restore makes a colleague a guest again.
        if (seen.isGuest) {
            view.teamMarks.clear();
            view.save(tx);
            return view.colleagueIn != head.epoch + 1;
        }
        if (seen.size != head.teamSize || seen.digest != head.team)
            return false;
        if (protocol::isColleague(log(tx).roleOf(m_context.account.address.account)))
            view.colleagueIn = head.epoch + 1;
        // Or the server could leave a record out, and make up the number with others.
        std::erase_if(view.teamMarks, [this](const auto& mark) { return m_served.contains(mark); });
        std::pair<std::uint32_t, crypto::Digest> held;
        for (const protocol::TeamRecord& record : log(tx).records()) {
            if (view.teamMarks.empty())
                break;
            held = {held.first + 1, protocol::teamDigest(m_context.crypto, held.second, record.encoded)};
            view.teamMarks.erase(held);
        }
        for (const auto& [size, digest] : view.teamMarks)
            doubts.raw(digest);
        view.save(tx);
        // After a restore they can be in another order here.
        m_mustReadAll = !view.teamMarks.empty();
        return view.teamMarks.empty();
    });
}

void TeamSync::compareWithLog() {
    if (!m_seen || !m_directory.isChecked())
        return;
    const Sighting seen = *m_seen;
    const protocol::LogHead head = m_directory.head();
    Writer doubts;
    const auto same = agrees(seen, head, doubts);
    if (!same) {
        m_session.fail(same.error());
        return;
    }
    if (*same) {
        m_disagreement.reset();
        m_caughtUp = true;
        Q_EMIT caughtUp();
    }
    m_directory.setTeamAgrees(*same && m_caughtUp);
    if (*same || m_isComparing || m_pass)
        return;
    const std::pair disagreement(seen, doubts.u32(head.epoch).u32(head.teamSize).raw(head.team).take());
    if (std::exchange(m_disagreement, disagreement) == disagreement) {
        m_directory.reportLie({ErrorCode::LogHidesTeam, {}});
        return;
    }
    m_isComparing = true;
    m_directory.check([this](const Result<>& /*checked*/) {
        fetch([this](const Result<>& /*fetched*/) { m_isComparing = false; });
    });
}

void TeamSync::adoptIfTrusted() {
    if (TeamLog* held = m_team.loaded(); held == nullptr || !held->id() || held->status.isAdopted)
        return;
    // If this fails, the next fetch does the same.
    std::ignore = write([this](Tx tx) {
        TeamLog& team = log(tx);
        if (!Colleagues::mayAdopt(tx, team))
            return;
        team.status.isAdopted = true;
        team.status.save(tx);
        m_colleagues.follow(tx, team);
        m_changes.noteTeam(tx);
    });
}

void TeamSync::submit(protocol::TeamRecord record, const Callback<>& done) {
    const auto prepared = m_context.profile.read([&](Tx tx) -> Result<> {
        TeamLog& team = log(tx);
        if (record.kind != protocol::TeamRecord::Kind::Found) {
            record.team = team.id().value_or(protocol::TeamId());
            record.parents = team.heads();
        }
        record.author = m_context.account.address;
        record.sign(m_context.crypto, m_context.self(tx).devices,
                    *m_context.account.signer(m_context.crypto));
        return team.check(record);
    });
    if (!prepared) {
        QTimer::singleShot(0, this, [done, prepared] { done(prepared); });
        return;
    }
    m_session.request(protocol::op::TeamPut, {{u"record"_s, protocol::toBase64(record.encoded)}},
                      [this, done, id = record.id](const Result<QJsonObject>& reply) {
                          if (!reply) {
                              done(reply.error());
                              return;
                          }
                          fetch([this, done, id](const Result<>& fetched) {
                              TeamLog* held = m_team.loaded();
                              done(!fetched || (held != nullptr && held->holds(id)) ? fetched
                                                                                    : ErrorCode::TeamBehind);
                          });
                      });
}

} // namespace sotto::core
