#include "tests/simulation/world/users.h"

#include "client/core/api/account_recovery.h"
#include "client/core/api/backups.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/directory.h"
#include "client/core/api/editing.h"
#include "client/core/api/files.h"
#include "client/core/api/groups.h"
#include "client/core/api/team.h"
#include "client/core/model/changes.h"
#include "client/core/timeline/group_view.h"
#include "tests/simulation/world/sight.h"

#include <ranges>

namespace sotto::simulation {
namespace {

constexpr int MostDeviceChanges = 3;
constexpr qint64 GroupRolls = 9;

QList<core::Chat> chatsOf(const Computer& computer) {
    QList<core::Chat> chats = *computer->conversations().chats();
    chats.removeIf([](const core::Chat& chat) {
        return chat.group ? chat.group->membership != core::Membership::Member
                          : chat.contact.state != core::ContactState::Accepted;
    });
    return chats;
}

bool isWritten(const core::Entry& entry) {
    return entry.kind == core::EntryKind::Text || entry.kind == core::EntryKind::File;
}

} // namespace

Users::Users(World& world, Ledger& ledger)
    : m_world(world), m_ledger(ledger), m_dice(world.scene.dice), m_lowestRoll(m_dice.oneIn(4) ? 35 : 0),
      m_hasTeam(m_dice.oneIn(3)) {
    for (Computer& computer : world.computers)
        watch(computer);
}

void Users::watch(Computer& computer) {
    const auto noteShown = [this, &computer](const QList<core::Entry>& entries) {
        for (const core::Entry& entry : entries) {
            if (!computer.isUp() || !isWritten(entry))
                continue;
            m_ledger.noteShown(computer, entry.id);
            if (const auto upload = m_uploads.extract({&computer, entry.text}))
                noteUploaded(computer, upload.mapped(), entry);
        }
    };
    const auto noteSent = [this, &computer](const QList<core::DeliveryChange>& changes) {
        for (const core::DeliveryChange& change : changes) {
            // One reader's receipt says nothing of the other copies.
            if (computer.isUp() && change.state == core::DeliveryState::Sent && !change.reach)
                m_ledger.noteSent(computer, change.row);
        }
    };
    computer.started = [=, this, &computer] {
        for (const core::Entry& entry : Sight(computer).entries) {
            if (isWritten(entry))
                m_ledger.noteHeld(computer, entry.id);
        }
        QObject::connect(&computer->changes(), &core::Changes::entriesAdded, &computer, noteShown);
        QObject::connect(&computer->changes(), &core::Changes::deliveriesChanged, &computer, noteSent);
    };
}

QString Users::anyoneBut(const Computer& computer) {
    QStringList users{u"ana"_s, u"ben"_s, u"cy"_s, u"dan"_s};
    users.removeOne(computer.user());
    return m_dice.pick(users);
}

void Users::lookUp(Computer& computer, const QString& user, const std::function<void()>& then) {
    if (computer->contacts().find(user)) {
        then();
        return;
    }
    computer->directory().lookUp(user, [&computer, then](const Result<core::Contact>& found) {
        if (found && computer.isUp())
            then();
    });
}

bool Users::tell(const Computer& computer, const QString& what, const QString& detail, const auto& outcome) {
    if (outcome)
        m_world.scene.note(computer.label, what, detail);
    return static_cast<bool>(outcome);
}

void Users::act() {
    Computer& computer = *m_dice.pick(m_world.present());
    if (!computer.isUp())
        return;
    if (m_hasTeam)
        tendTeam(computer);
    if (!computer.isUp())
        return;
    const QList<core::Chat> chats = chatsOf(computer);
    const QList<core::Group> groups = *computer->groups().list();
    const qint64 roll = m_lowestRoll + m_dice.below(100 - m_lowestRoll);
    if (roll < 5 && !chats.isEmpty())
        sendFile(computer, m_dice.pick(chats));
    else if (roll < 7 && !chats.isEmpty())
        setTimer(computer, m_dice.pick(chats));
    else if (roll < 10 && !chats.isEmpty())
        read(computer, m_dice.pick(chats));
    else if (roll < 52 && !chats.isEmpty())
        write(computer, m_dice.pick(chats));
    else if (roll < 61)
        amend(computer);
    else if (roll < 81 && !groups.isEmpty())
        contendFor(computer, m_dice.pick(groups));
    else if (roll < 84)
        createGroup(computer);
    else if (roll < 89)
        request(computer);
    else if (roll < 93)
        acceptAll(computer);
    else if (roll < 97)
        changeDevices(computer);
    else
        backUp(computer);
}

void Users::write(Computer& computer, const core::Chat& chat) {
    const QString& conversation = chat.contact.name;
    const QString text = u"text-%1"_s.arg(++m_lastNumber);
    const auto sent = computer->conversations().send(conversation, {text});
    if (tell(computer, u"writes"_s, text + " to "_L1 + conversation.left(6), sent))
        noteWritten(computer, chat, sent->first());
}

/// A device shows a placeholder for a member whose name the server has yet to bear out.
QStringList Users::readersOf(const Computer& computer, const core::Chat& chat) {
    if (!chat.group)
        return {computer.user(), chat.contact.name};
    for (const Computer& one : m_world.computers) {
        if (const auto account = m_world.server.accountOf(one.user()))
            m_placeholders.insert(core::placeholderName(*account), one.user());
    }
    QStringList readers;
    for (const core::Member& member : chat.group->members)
        readers.append(m_placeholders.value(member.name, member.name));
    return readers;
}

void Users::noteWritten(const Computer& computer, const core::Chat& chat, const core::Entry& entry) {
    const bool followsText = chat.last && chat.last->kind == core::EntryKind::Text;
    m_ledger.noteText({&computer, chat.contact.name, entry.id, entry.row, entry.text,
                       readersOf(computer, chat), followsText ? chat.last->id : QString(),
                       chat.group && chat.group->catchingUp});
}

/// It is announced a moment after it was posted, so whoever has come since the upload began may not be meant.
void Users::noteUploaded(const Computer& computer, const QStringList& firstReaders,
                         const core::Entry& entry) {
    const core::Chat chat = **computer->conversations().chat(entry.conversation);
    noteWritten(computer, {chat.contact, {}, 0, {}, 0, chat.group}, entry);
    Written& written = m_ledger.texts.back();
    written.isDeferred |=
        written.readers.removeIf([&](const QString& user) { return !firstReaders.contains(user); }) > 0;
}

/// The ledger has it once its message is posted.
void Users::sendFile(Computer& computer, const core::Chat& chat) {
    const QString name = u"file-%1"_s.arg(++m_lastNumber);
    if (tell(computer, u"sends a file"_s, name + " to "_L1 + chat.contact.name.left(6),
             computer->files().sendBytes(chat.contact.name, name, name.toUtf8())))
        m_uploads.emplace(std::pair(&computer, name), readersOf(computer, chat));
}

void Users::setTimer(Computer& computer, const core::Chat& chat) {
    const std::chrono::seconds lifetime = m_dice.pick(std::array<std::chrono::seconds, 3>{2s, 20s, 24h});
    m_ledger.noteTimer(computer, chat.contact.name);
    tell(computer, u"sets a timer"_s, u"%1 s in %2"_s.arg(lifetime.count()).arg(chat.contact.name.left(6)),
         computer->editing().setTimer(chat.contact.name, lifetime));
}

void Users::read(Computer& computer, const core::Chat& chat) {
    tell(computer, u"reads a chat"_s, chat.contact.name.left(6),
         computer->conversations().markRead(chat.contact.name, std::numeric_limits<qint64>::max()));
}

void Users::amend(Computer& computer) {
    for (Written& written : m_ledger.texts | std::views::reverse) {
        if (written.author != &computer || written.amendment)
            continue;
        const auto entry = computer->conversations().find(written.id);
        if (!entry)
            return;
        const QString text = m_dice.oneIn(2) ? QString() : written.text + "-edited"_L1;
        if (text.isEmpty()
                ? tell(computer, u"deletes"_s, written.text, computer->editing().remove(entry->row))
                : tell(computer, u"edits"_s, written.text, computer->editing().edit(entry->row, text)))
            m_ledger.noteAmendment(written, text);
        return;
    }
}

void Users::contendFor(Computer& computer, const core::Group& group) {
    const qint64 roll = m_dice.below(GroupRolls);
    changeGroup(computer, group, roll);

    std::vector<std::pair<Computer*, core::Group>> rivals;
    for (Computer* other : m_world.present()) {
        if (other == &computer || !other->isUp())
            continue;
        if (const auto theirs = (*other)->groups().find(group.id); theirs && theirs->userIsAdmin)
            rivals.emplace_back(other, *theirs);
    }
    if (rivals.empty() || !m_dice.oneIn(3))
        return;
    const auto [rival, theirs] = m_dice.pick(rivals);
    changeGroup(*rival, theirs, m_dice.oneIn(3) ? m_dice.below(GroupRolls) : roll);
}

void Users::changeGroup(Computer& computer, const core::Group& group, qint64 roll) {
    const QString id = group.id;
    const QString user = anyoneBut(computer);
    const QString detail = user + " in "_L1 + id.left(6);
    const auto member = std::ranges::find(group.members, user, &core::Member::name);

    m_ledger.noteGroupChange(computer);
    if ((roll == 0 || roll == 5) && group.owner == computer.user())
        m_ledger.noteHandover(id);
    if (roll == 0) {
        if (tell(computer, u"leaves"_s, id.left(6), computer->groups().leave(id)))
            m_ledger.noteRevocation(id, computer.user());
    } else if (roll == 1 && m_dice.oneIn(3)) {
        tell(computer, u"changes who sets the timer"_s, id.left(6),
             computer->groups().keepTimerToAdmins(id, !group.timerForAdmins));
    } else if (roll <= 2) {
        const QString title = u"Title %1"_s.arg(++m_lastNumber);
        tell(computer, u"renames"_s, id.left(6) + " to "_L1 + title, computer->groups().rename(id, title));
    } else if (member == group.members.end()) {
        lookUp(computer, user, [=, this, &computer] {
            if (tell(computer, u"adds"_s, detail, computer->groups().add(id, {user})))
                m_ledger.noteAddition(id, user);
        });
    } else if (roll <= 4) {
        if (tell(computer, u"removes"_s, detail, computer->groups().remove(id, user)))
            m_ledger.noteRevocation(id, user);
    } else if (roll == 5) {
        tell(computer, u"hands over"_s, detail, computer->groups().handOver(id, user));
    } else if (tell(computer, member->admin ? u"demotes"_s : u"promotes"_s, detail,
                    computer->groups().setAdmin(id, user, !member->admin)) &&
               member->admin) {
        m_ledger.noteRevocation(id, {});
    }
}

void Users::createGroup(Computer& computer) {
    const QStringList members{anyoneBut(computer), anyoneBut(computer)};

    m_ledger.noteGroupChange(computer);
    lookUp(computer, members.first(), [=, this, &computer] {
        const auto group = computer->groups().create(u"Group %1"_s.arg(++m_lastNumber), members);
        tell(computer, u"creates"_s, group ? group->id.left(6) + " with "_L1 + members.join(u' ') : QString(),
             group);
    });
}

void Users::request(Computer& computer) {
    const QString user = anyoneBut(computer);
    lookUp(computer, user,
           [=, this, &computer] { tell(computer, u"asks"_s, user, computer->contacts().request(user, {})); });
}

void Users::tendTeam(Computer& computer) {
    const auto team = computer->team().info();
    if (!team || adoptTeam(computer))
        return;
    const QString user = anyoneBut(computer);
    const auto told = [this, &computer, user](const QString& what) {
        return [this, &computer, user, what](const auto& outcome) { tell(computer, what, user, outcome); };
    };
    const auto known = computer->contacts().find(user);
    const auto founded = [=, this, &computer](const auto& outcome) {
        m_isFounded |= tell(computer, u"founds a team"_s, {}, outcome);
        m_ledger.noteGroupChange(computer);
    };
    if (team->mayFound && !m_isFounded)
        computer->team().found(u"Team"_s, founded);
    else if (team->role < protocol::TeamRole::Admin)
        return;
    else if (m_dice.oneIn(8))
        dismiss(computer, user);
    else if (!known || !protocol::isColleague(known->role))
        lookUp(computer, user, [=, &computer] {
            computer->team().vouch(user, *computer->contacts().safetyNumber(user), told(u"vouches for"_s));
        });
    else if (m_dice.oneIn(4))
        computer->team().handOver(user, told(u"hands the team to"_s));
    else if (m_dice.oneIn(3))
        computer->team().invite({}, 1h, told(u"makes an invite, not for"_s));
    else
        computer->team().setAdmin(user, known->role != protocol::TeamRole::Admin,
                                  told(u"changes the role of"_s));
}

/// One in a run. Whoever has made a backup would try to restore it for ever.
void Users::dismiss(Computer& admin, const QString& user) {
    if (user == "ana"_L1 || m_backedUp.contains(user) || !m_ledger.removed.isEmpty())
        return;
    m_ledger.removed = user;
    lookUp(admin, user, [this, &admin, user] {
        admin->team().remove(user, [this, &admin, user](const Result<>& outcome) {
            tell(admin, u"removes from the server"_s, user, outcome);
        });
    });
}

bool Users::adoptTeam(Computer& computer) {
    const auto team = computer->team().info();
    if (!team || team->title.isEmpty() || team->isAdopted)
        return false;
    bool hasActed = false;
    for (const QString& user : {u"ana"_s, u"ben"_s, u"cy"_s, u"dan"_s}) {
        if (!computer.isUp() || user == computer.user())
            continue;
        if (const auto known = computer->contacts().find(user); known && known->verified)
            continue;
        hasActed = true;
        lookUp(computer, user, [this, &computer, user] {
            tell(computer, u"verifies"_s, user,
                 computer->contacts().verify(user, *computer->contacts().safetyNumber(user)));
        });
    }
    return hasActed;
}

bool Users::acceptAll(Computer& computer) {
    bool found = adoptTeam(computer);
    if (!computer.isUp())
        return found;
    for (const core::Chat& chat : QList(*computer->conversations().chats())) {
        const QString& name = chat.contact.name;
        if (chat.group && chat.group->membership == core::Membership::Invited)
            found |= tell(computer, u"joins"_s, name.left(6), computer->groups().accept(name));
        else if (chat.contact.state == core::ContactState::Pending)
            found |= tell(computer, u"accepts"_s, name, computer->contacts().accept(name));
    }
    return found;
}

/// Where disks go back, a second change could give two lists of devices the same number.
bool Users::mayChangeDevices(const Computer& primary) {
    return primary->devices().isPrimary() && primary.isOnline() &&
           m_deviceChanges[primary.user()]++ < (m_ledger.disksMayGoBack ? 1 : MostDeviceChanges);
}

void Users::changeDevices(Computer& primary) {
    if (!mayChangeDevices(primary))
        return;
    QList<core::Device> others = *primary->devices().list();
    others.removeIf([](const core::Device& device) { return device.primary; });
    if (!others.isEmpty() && m_dice.oneIn(2)) {
        m_world.scene.note(primary.label, u"unlinks a device"_s);
        m_unlinked.emplace_back(primary.user(), m_dice.pick(others).id);
        primary->devices().unlink(m_unlinked.back().second, [](const Result<>&) {});
        return;
    }
    m_world.scene.note(primary.label, u"links a device"_s);
    watch(m_world.link(primary));
}

void Users::backUp(Computer& primary) {
    const QString user = primary.user();
    const bool mayBeForgotten = user == "dan"_L1 && m_ledger.serverMayForgetDan;
    if (m_backedUp.contains(user) || user == m_ledger.removed || mayBeForgotten || !mayChangeDevices(primary))
        return;
    m_backedUp.append(user);
    // A server that goes back to before a link was made cannot open it.
    if (!m_ledger.disksMayGoBack && !m_dice.oneIn(3))
        backUpOnServer(primary);
    else if (tell(primary, u"backs up"_s, {},
                  primary->backups().write(m_backups.path() + u'/' + user, Computer::passphrase())))
        loseSoon(primary, {});
}

void Users::backUpOnServer(Computer& primary) {
    core::AccountRecovery& recovery = primary->recovery();
    recovery.draftLink({}, false, [this, &primary, &recovery](const Result<QString>& link) {
        if (!link)
            return;
        recovery.activateLink([this, &primary, &recovery, link](const Result<>& activated) {
            if (activated)
                recovery.backUpNow([this, &primary, link](const Result<>& stored) {
                    if (tell(primary, u"backs up on the server"_s, {}, stored))
                        loseSoon(primary, *link);
                });
        });
    });
}

void Users::loseSoon(Computer& primary, const QString& link) {
    QTimer::singleShot(m_dice.upTo(4s), &m_later, [this, &primary, link, user = primary.user()] {
        m_world.scene.note(primary.label, u"is lost"_s);
        m_ledger.noteLostPrimary(primary);
        primary.throwAway();
        QTimer::singleShot(m_dice.anyUpTo(4s), &m_later, [this, user, link] { restore(user, link); });
    });
}

void Users::restore(const QString& user, const QString& link) {
    const auto again = [this, user, link] {
        QTimer::singleShot(10s, &m_later, [this, user, link] { restore(user, link); });
    };
    const bool newKey = std::ranges::count(m_world.present(), user, &Computer::user) == 0 && m_dice.oneIn(2);
    Computer& computer = link.isEmpty() ? m_world.restore(user, m_backups.path() + u'/' + user, again)
                                        : m_world.recover(user, link, {newKey}, again);
    m_world.scene.note(computer.label, link.isEmpty() ? u"restores a backup"_s
                                       : newKey       ? u"recovers with a new key"_s
                                                      : u"recovers"_s);
    watch(computer);
}

Computer* Users::primaryOf(const QString& user) {
    for (Computer* computer : m_world.present()) {
        if (computer->user() == user && (*computer)->devices().isPrimary())
            return computer;
    }
    return nullptr;
}

bool Users::unlinkGhosts() {
    bool found = false;
    for (Computer* primary : m_world.present()) {
        if (!primary->isUp() || !(*primary)->devices().isPrimary() || !m_ledger.wasRestored(primary->user()))
            continue;
        for (const core::Device& device : QList(*(*primary)->devices().list())) {
            if (!device.current && device.name.isEmpty()) {
                m_world.scene.note(primary->label, u"unlinks a device that never came"_s);
                (*primary)->devices().unlink(device.id, [](const Result<>&) {});
                found = true;
            }
        }
    }
    return found;
}

bool Users::tidyUp() {
    bool found = false;
    for (const auto& [user, id] : m_unlinked) {
        if (Computer* primary = primaryOf(user);
            primary != nullptr &&
            std::ranges::count(*(*primary)->devices().list(), id, &core::Device::id) > 0) {
            (*primary)->devices().unlink(id, [](const Result<>&) {});
            found = true;
        }
    }
    for (Computer* computer : m_world.present())
        found |= acceptAll(*computer);
    return found;
}

void Users::greetEveryone() {
    for (Computer* computer : m_world.present()) {
        QList<core::Chat> chats = chatsOf(*computer);
        std::ranges::stable_partition(chats, [](const core::Chat& chat) { return chat.group.has_value(); });
        QStringList greeted;
        for (const core::Chat& chat : chats) {
            if (!greeted.contains(chat.contact.name))
                write(*computer, chat);
            // A profile that went back with the server notices it only by a gap in a channel, and rooms use
            // none.
            if (!core::isRoomId(chat.contact.name) || !m_ledger.serverWentBack())
                greeted += readersOf(*computer, chat);
        }
    }
}

} // namespace sotto::simulation
