#include "client/core/outbound/directory_log.h"

#include "client/core/model/notices.h"

namespace sotto::core {
namespace {

using protocol::LogHead;

constexpr qsizetype MostUncheckedHeads = 1024;

bool isBefore(const LogHead& one, const LogHead& other) {
    return std::tie(one.epoch, one.tree.size) < std::tie(other.epoch, other.tree.size);
}

bool isNews(const LogView& view, const LogHead& head) {
    const auto own = LogHead::parse(view.head);
    return !(own && (*own == head || head.epoch < own->epoch)) &&
           view.unchecked.size() < MostUncheckedHeads &&
           std::ranges::none_of(
               view.unchecked, [&](const QByteArray& other) { return LogHead::parse(other) == head; });
}

QJsonObject publication(const protocol::DeviceList& list) {
    return {{u"device_list"_s, protocol::toBase64(list.encoded)}};
}

} // namespace

DirectoryLog::DirectoryLog(const Context& context, Session& session, KeyPinning& pinning, Changes& changes)
    : m_context(context), m_session(session), m_pinning(pinning), m_changes(changes) {
    session.onLogin([this](Tx tx, const protocol::LoginReply& /*login*/) { noteLogin(tx); });
    connect(&session, &Session::wentOnline, this, [this] { check(); });
    connect(&session, &Session::wentOffline, this, &DirectoryLog::reset);
    pinning.onDevicesChanged([](Tx tx, const store::Peer& peer, const protocol::DeviceList& /*before*/) {
        if (auto note =
                peer.standing == store::Standing::Self ? LogNote::parse(LogNote::own(tx)) : std::nullopt) {
            note->listNumber = peer.devices.number;
            note->saveAsOwn(tx);
        }
    });
    // If this fails, so does each login.
    std::ignore = context.profile.read([&](Tx tx) -> Result<> {
        session.setBar(LogView::load(tx).lie);
        return {};
    });
}

/// Another CA cannot answer for the heads of the one before.
void DirectoryLog::noteLogin(Tx tx) {
    LogView view = LogView::load(tx);
    if (const crypto::Digest authority = m_context.crypto.sha256({m_context.account.authority});
        view.authority != authority) {
        if (view.authority != crypto::Digest()) {
            view.formerAuthorities.push_back(view.authority);
            addNotice(tx, m_changes, {ErrorCode::AuthorityChanged, {}});
        }
        view = {.authority = authority,
                .formerAuthorities = view.formerAuthorities,
                .awaitedLists = view.awaitedLists,
                .owesLists = !view.head.isEmpty()};
        view.save(tx);
    }
    m_head = LogHead::parse(view.head).value_or(LogHead());
}

void DirectoryLog::reset() {
    m_isChecked = m_teamAgrees = m_isAsking = m_isDue = m_hasOldHeads = false;
    m_awaited.clear();
    m_publishedAgain = 0;
    for (const Callback<>& done : std::exchange(m_waiting, {}))
        done(ErrorCode::Disconnected);
}

void DirectoryLog::setTeamAgrees(bool agrees) {
    if (!std::exchange(m_teamAgrees, agrees) && isClear())
        Q_EMIT cleared();
}

void DirectoryLog::check(Callback<> done) {
    if (!m_session.isOnline()) {
        if (done)
            QTimer::singleShot(0, this, [done] { done(ErrorCode::Disconnected); });
        return;
    }
    if (done)
        m_waiting.push_back(std::move(done));
    m_isChecked = false;
    m_isDue = true;
    // It may be called as a transaction ends.
    if (!m_isAsking)
        QTimer::singleShot(0, this, &DirectoryLog::ask);
}

/// Any member has old heads to name, and must not hold up the user's messages with them.
void DirectoryLog::checkMeanwhile() {
    m_hasOldHeads = true;
    QTimer::singleShot(0, this, &DirectoryLog::ask);
}

void DirectoryLog::ask() {
    if (m_isAsking || !m_session.isOnline() || !(m_isDue || m_hasOldHeads))
        return;
    m_isDue = m_hasOldHeads = false;
    QByteArrayList heads;
    const auto own = m_context.profile.read([&](Tx tx) -> Result<protocol::DeviceList> {
        const LogView view = LogView::load(tx);
        heads = view.unchecked.mid(0, protocol::MaxHeadsToCheck - 1);
        if (!view.head.isEmpty())
            heads.append(view.head);
        return m_context.self(tx).devices;
    });
    if (!own) {
        m_session.fail(own.error());
        return;
    }
    QJsonArray encoded;
    for (const QByteArray& head : std::as_const(heads))
        encoded.append(protocol::toBase64(head));
    m_isAsking = true;
    m_session.request(protocol::op::Log, {{u"heads"_s, encoded}},
                      [this, heads, own = *own](const Result<QJsonObject>& reply) {
                          if (reply)
                              takeAnswer(heads, own, *reply);
                          else if (!reply.is(ErrorCode::Disconnected))
                              m_session.fail(reply.error());
                      });
}

Result<DirectoryLog::Shown> DirectoryLog::verify(const QJsonObject& clientInfo) const {
    const crypto::Provider& crypto = m_context.crypto;
    const auto info = protocol::ClientInfo::fromJson(clientInfo);
    const auto proof = info ? protocol::EntryProof::parse(info->proof) : std::nullopt;
    const auto head = proof ? LogHead::verify(m_context.account.authority, proof->head) : std::nullopt;
    if (!info || !proof || !head)
        return ErrorCode::LogForked;
    const auto devices = protocol::DeviceList::parse(info->deviceList);
    if (!devices || !proof->shows(crypto, head->tree,
                                  {protocol::LogEntry::Kind::Devices, info->name, devices->account(crypto),
                                   crypto.sha256({info->deviceList})}))
        return Error{ErrorCode::LogFalseKey, info->name};
    return Shown{*head, proof->head, *devices, info->name};
}

Result<DirectoryLog::Shown> DirectoryLog::judge(const QByteArrayList& heads, const QJsonObject& reply) const {
    auto shown = verify(reply);
    if (!shown)
        return shown;
    const Account& account = m_context.account;
    if (shown->name != account.name || shown->devices.account(m_context.crypto) != account.address.account ||
        !protocol::DeviceList::verify(m_context.crypto, shown->devices.encoded))
        return Error{ErrorCode::LogFalseKey, account.name};
    const LogHead& now = shown->head;
    const QJsonArray paths = reply["paths"_L1].toArray();
    for (qsizetype index = 0; index < heads.size(); ++index) {
        const LogHead earlier = LogHead::parse(heads[index]).value_or(now);
        if (earlier == now || earlier.epoch < now.epoch)
            continue;
        const QByteArray path = protocol::fromBase64(paths.at(index));
        Reader reader(path);
        if (!isBefore(earlier, now) ||
            !now.tree.extends(m_context.crypto, earlier.tree, protocol::readPath(reader)))
            return ErrorCode::LogForked;
        if (earlier.teamSize > now.teamSize || (earlier.teamSize == now.teamSize && earlier.team != now.team))
            return ErrorCode::LogHidesTeam;
    }
    return shown;
}

LogView DirectoryLog::advance(Tx tx, const QByteArrayList& heads, const Shown& shown) {
    store::Peer self = m_context.self(tx);
    // A fork of the user's own list is told when it holds up a message.
    std::ignore = m_pinning.updateDevices(tx, self, shown.devices);
    LogView view = LogView::load(tx);
    const auto before = LogHead::parse(view.head);
    if (before && before->epoch < shown.head.epoch) {
        view.owesLists = true;
        view.teamMarks.clear();
        addNotice(tx, m_changes, {ErrorCode::ServerRestored, {}});
    }
    for (const QByteArray& head : heads) {
        const LogHead earlier = LogHead::parse(head).value_or(shown.head);
        if (earlier.epoch == shown.head.epoch && earlier.teamSize > 0 &&
            earlier.teamSize < shown.head.teamSize)
            view.teamMarks.emplace(earlier.teamSize, earlier.team);
    }
    if (before != shown.head)
        view.head = shown.signedHead;
    view.unchecked.removeIf(
        [&](const QByteArray& head) { return heads.contains(head) || LogHead::parse(head) == shown.head; });
    view.save(tx);
    LogNote{LogNote::prefixOf(view.authority), self.devices.number, view.head}.saveAsOwn(tx);
    return view;
}

void DirectoryLog::takeAnswer(const QByteArrayList& heads, const protocol::DeviceList& own,
                              const QJsonObject& reply) {
    const auto shown = judge(heads, reply);
    if (!shown) {
        reportLie(shown.error());
        return;
    }
    const auto view =
        m_context.profile.write([&](Tx tx) -> Result<LogView> { return advance(tx, heads, *shown); });
    if (!view) {
        m_session.fail(view.error());
        return;
    }
    if (std::exchange(m_head, shown->head).epoch != m_head.epoch)
        m_publishedAgain = 0;
    if (shown->devices.number < own.number) {
        publishAgain(own);
        return;
    }
    m_isAsking = false;
    if (m_isDue || std::ranges::any_of(view->unchecked, [this](const QByteArray& head) {
            return m_awaited.contains(head) || !isBefore(LogHead::parse(head).value_or(m_head), m_head);
        })) {
        check();
        return;
    }
    m_awaited.clear();
    if (m_hasOldHeads || !view->unchecked.isEmpty())
        checkMeanwhile();
    if (view->owesLists && m_repeating == 0)
        repeatLists();
    m_isChecked = true;
    const std::vector<Callback<>> waiting = std::exchange(m_waiting, {});
    Q_EMIT checked();
    for (const Callback<>& done : waiting)
        done(m_session.isOnline() ? Result<>() : ErrorCode::Disconnected);
    if (isClear())
        Q_EMIT cleared();
}

void DirectoryLog::publishAgain(const protocol::DeviceList& own) {
    if (std::exchange(m_publishedAgain, own.number) == own.number) {
        reportLie({ErrorCode::LogHidesDevices, {}});
        return;
    }
    m_session.request(protocol::op::PublishDevices, publication(own),
                      [this](const Result<QJsonObject>& reply) {
                          if (reply) {
                              m_isAsking = false;
                              check();
                          } else if (!reply.is(ErrorCode::Disconnected)) {
                              m_session.fail(reply.error());
                          }
                      });
}

/// Or a device that was unlinked since the server's backup would be back until its primary is.
void DirectoryLog::repeatLists() {
    const auto peers =
        m_context.profile.read([](Tx tx) -> Result<std::vector<store::Peer>> { return tx.peers().all(); });
    if (!peers)
        return;
    for (const store::Peer& peer : *peers) {
        // The server refuses one that is older than its own.
        if (peer.devices.number > 1 && peer.standing != store::Standing::Self && !peer.gone &&
            !peer.isDismissed())
            m_session.request(protocol::op::PublishDevices, publication(peer.devices),
                              [](const Result<QJsonObject>& /*reply*/) {});
    }
    ++m_repeating;
    m_session.sync([this](const Result<>& synced) {
        // If this fails, they are repeated once more.
        if (synced)
            std::ignore = m_context.profile.write([](Tx tx) -> Result<> {
                LogView view = LogView::load(tx);
                view.owesLists = false;
                view.save(tx);
                return {};
            });
        --m_repeating;
        Q_EMIT idle();
    });
}

bool DirectoryLog::remember(const Shown& shown) {
    const auto stored = m_context.profile.write([&](Tx tx) -> Result<> {
        LogView view = LogView::load(tx);
        view.unchecked.removeIf([&](const QByteArray& other) { return LogHead::parse(other) == shown.head; });
        view.unchecked.prepend(shown.signedHead);
        view.save(tx);
        return {};
    });
    m_awaited.append(shown.signedHead);
    if (!stored)
        m_session.fail(stored.error());
    return static_cast<bool>(stored);
}

void DirectoryLog::confirm(const QJsonObject& clientInfo, const LogHead& known, const Callback<>& done) {
    const auto shown = verify(clientInfo);
    if (!shown)
        reportLie(shown.error());
    if (shown && shown->head == m_head) {
        done({});
    } else if (!shown || !remember(*shown)) {
        done(ErrorCode::Disconnected);
    } else {
        check([this, known, done, head = shown->head, name = shown->name](const Result<>& outcome) {
            // An old entry, proved against an old head.
            if (outcome && m_head.epoch == known.epoch && isBefore(head, known))
                reportLie({ErrorCode::LogFalseKey, name});
            if (!outcome || !m_session.isOnline())
                done(ErrorCode::Disconnected);
            else
                done(head.epoch == m_head.epoch ? Result<>() : ErrorCode::StaleDeviceList);
        });
    }
}

bool DirectoryLog::confirmLater(const QJsonObject& clientInfo) {
    const auto shown = verify(clientInfo);
    if (!shown)
        reportLie(shown.error());
    else if (shown->head != m_head && remember(*shown))
        check();
    return shown && m_session.isOnline() && shown->head.epoch >= m_head.epoch;
}

void DirectoryLog::hear(Tx tx, const store::Peer& sender, protocol::DeviceId device, ByteView note) {
    const auto told = LogNote::parse(note);
    if (!told || sender.devices.find(device) == nullptr)
        return;
    LogView view = LogView::load(tx);
    if (told->listNumber > sender.devices.number)
        view.awaitedLists[{sender.id, device}] = told->listNumber;
    else
        view.awaitedLists.erase({sender.id, device});
    if (told->authority == LogNote::prefixOf(view.authority)) {
        // Only the server's signature makes a head count, so no member can raise the alarm.
        if (const auto head = LogHead::parse(told->head);
            head && isNews(view, *head) && LogHead::verify(m_context.account.authority, told->head)) {
            view.unchecked.append(told->head);
            tx.afterCommit([this, isOld = isBefore(*head, m_head)] { isOld ? checkMeanwhile() : check(); });
        }
    } else if (sender.relation == store::Relation::Accepted && !sender.blocked &&
               std::ranges::count(view.formerAuthorities, told->authority, &LogNote::prefixOf) == 0) {
        addNotice(tx, m_changes, {ErrorCode::OtherAuthority, sender.name});
    }
    view.save(tx);
}

void DirectoryLog::reportLie(const Error& lie) {
    // If this fails, the next start meets the same lie.
    std::ignore = m_context.profile.write([&](Tx tx) -> Result<> {
        LogView view = LogView::load(tx);
        view.lie = lie;
        view.save(tx);
        return {};
    });
    m_session.setBar(lie);
}

Result<> DirectoryLog::forgiveLie() {
    auto forgiven = m_context.profile.write([](Tx tx) -> Result<> {
        if (const LogView view = LogView::load(tx); view.lie)
            LogView{.authority = view.authority,
                    .formerAuthorities = view.formerAuthorities,
                    .awaitedLists = view.awaitedLists}
                .save(tx);
        return {};
    });
    if (forgiven)
        m_session.setBar(std::nullopt);
    return forgiven;
}

} // namespace sotto::core
